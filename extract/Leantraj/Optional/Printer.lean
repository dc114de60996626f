module

public import Leantraj.Trace.Theorem
public import Leantraj.Printer

public section

/-! Lets the steps and the candidates of a proof print each term once between them. -/

namespace Leantraj

initialize Worker.printerFactory.set fun env => TacticSnapshot.printWith <$> IO.mkRef { stableEnv := some env }

end Leantraj
