; error: the module is for `x86_64-unknown-linux-gnu`
target triple = "x86_64-unknown-linux-gnu"
