// expect: @f is undefined
module {
  func.func private @f() { return }
}
module {
  func.func @main() {
    call @f() : () -> () // <- here
    return
  }
}

// -----
// expect: @f is already defined
module {
  func.func @f() { return }
  func.func @f() { return } // <- here
}
