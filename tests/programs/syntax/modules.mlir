// Each module has its own symbols, so two modules in one file may both have a @main and a @step.
module {
  func.func private @step(%x: tensor<i32>) -> tensor<i32> {
    %r = stablehlo.add %x, %x : tensor<i32>
    func.return %r : tensor<i32>
  }
  func.func @main() {
    %x = stablehlo.constant dense<5> : tensor<i32>
    %r = func.call @step(%x) : (tensor<i32>) -> tensor<i32>
    check.expect_eq_const %r, dense<10> : tensor<i32>
    func.return
  }
}
module {
  func.func private @step(%x: tensor<i32>) -> tensor<i32> {
    %r = stablehlo.multiply %x, %x : tensor<i32>
    func.return %r : tensor<i32>
  }
  func.func @main() {
    %x = stablehlo.constant dense<5> : tensor<i32>
    %r = func.call @step(%x) : (tensor<i32>) -> tensor<i32>
    check.expect_eq_const %r, dense<25> : tensor<i32>
    func.return
  }
}

// -----

// So may nested modules, and modules of one name. Globals are symbols too.
module @a {
  memref.global "private" constant @weight : memref<i32> = dense<1>
  func.func private @read() -> i32 {
    %weight = memref.get_global @weight : memref<i32>
    %r = memref.load %weight[] : memref<i32>
    return %r : i32
  }
  func.func @test() {
    %r = call @read() : () -> i32
    %expected = arith.constant 1 : i32
    check.expect_eq %r, %expected : i32
    return
  }
  module @a {
    memref.global "private" constant @weight : memref<i32> = dense<2>
    func.func private @read() -> i32 {
      %weight = memref.get_global @weight : memref<i32>
      %r = memref.load %weight[] : memref<i32>
      return %r : i32
    }
    func.func @test() {
      %r = call @read() : () -> i32
      %expected = arith.constant 2 : i32
      check.expect_eq %r, %expected : i32
      return
    }
  }
}
module {
  memref.global "private" constant @weight : memref<i32> = dense<3>
  func.func private @read() -> i32 {
    %weight = memref.get_global @weight : memref<i32>
    %r = memref.load %weight[] : memref<i32>
    return %r : i32
  }
  func.func @test() {
    %r = call @read() : () -> i32
    %expected = arith.constant 3 : i32
    check.expect_eq %r, %expected : i32
    return
  }
}
