module

public import Leantraj.Instrument

public section

/-! The constants that a tactic's text names. -/

open Lean Elab

namespace Leantraj

/-- A piece of the source that Lean resolved to a constant. -/
structure Mention where
  span : Span
  name : Name

/-- The same references as Lean writes to a module's `.ilean` file. -/
partial def collectMentions (holes : PersistentHashMap MVarId InfoTree) (results : Array Mention) :
    InfoTree → Array Mention
  | .context _ tree => collectMentions holes results tree
  | .hole id => ((holes.find? id).map (collectMentions holes results)).getD results
  | .node info children =>
    let name? := match info with
      | .ofTermInfo { expr := .const name _, isBinder := false, .. } => some name
      | .ofFieldInfo field => some field.projName
      | _ => none
    let results := match name?, info.stx.getHeadInfo with
      | some name, .original .. => results.push { span := .of info.stx, name }
      | _, _ => results
    children.foldl (collectMentions holes) results

/-- Whether the text ends in the name's last part. Notation such as `ℕ` or `h.1` does not. -/
def Mention.isSpelledOut (mention : Mention) (source : String) : Bool :=
  match mention.name with
  | .str _ last =>
    let text := mention.span.text source
    text.endsWith last || text.endsWith s!"«{last}»"
  | _ => false

/-- The names in a step outside its blocks, in the order in which they are written. -/
def Site.listLemmas (site : Site) (mentions : Array Mention) (source : String) : Array String :=
  let own := mentions.filter fun mention =>
    site.span.contains mention.span.start && !site.blocks.any (·.contains mention.span.start)
      && mention.isSpelledOut source
  let named := own.map fun m => (m.span.stop, toString ((privateToUserName? m.name).getD m.name))
  let sorted := named.qsort fun a b => a.1 < b.1 || a.1 == b.1 && a.2 < b.2
  (sorted.toList.map (·.2)).eraseDups.toArray

end Leantraj
