"""Forward steps: facts that follow from a goal's hypotheses and terms."""
