// For releases that cannot bufferize tensor.concat. No pass of theirs applies these patterns.
module attributes {transform.with_named_sequence} {
  // Private, since the bindings load it into one context again and again.
  transform.named_sequence private @decompose_concat(
      %root: !transform.any_op {transform.readonly}) {
    %concats = transform.structured.match ops{["tensor.concat"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %functions = transform.get_parent_op %concats {isolated_from_above, deduplicate}
        : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.tensor.decompose_concat
    } : !transform.any_op
    transform.yield
  }
}
