"""Programs to IR and back, through the bundled bindings and in a toolchain's own spelling."""
