module

public import Leantraj.Cursor.Checker
public import Leantraj.Check.LibrarySearch

public section

/-! Switches on `exact?` and its like in the worker. -/

namespace Leantraj

initialize Worker.hooks.set Check.librarySearchHooks

end Leantraj
