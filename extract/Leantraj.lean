module

public import Leantraj.Editor.Tactic
