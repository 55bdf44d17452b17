module {
  func.func private @model(%arg0: tensor<1xf32>) -> tensor<1xf32> {
    %0 = stablehlo.constant dense<4> : tensor<i32>
    %1 = stablehlo.constant dense<2> : tensor<i32>
    %2:2 = "stablehlo.while"(%arg0, %0) ({
    ^bb0(%arg1: tensor<1xf32>, %arg2: tensor<i32>):
      %3 = stablehlo.compare LT, %arg2, %1 : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %3 : tensor<i1>
    }, {
    ^bb0(%arg3: tensor<1xf32>, %arg4: tensor<i32>):
      %4 = stablehlo.constant dense<0.0> : tensor<1xf32>
      %5 = stablehlo.constant dense<3> : tensor<i32>
      %6 = stablehlo.add %arg4, %5 : tensor<i32>
      stablehlo.return %4, %6 : tensor<1xf32>, tensor<i32>
    }) : (tensor<1xf32>, tensor<i32>) -> (tensor<1xf32>, tensor<i32>)
    func.return %2#0 : tensor<1xf32>
  }
  func.func @main() {
    %0 = stablehlo.constant dense<[1.0]> : tensor<1xf32>
    %1 = func.call @model(%0) : (tensor<1xf32>) -> tensor<1xf32>
    %2 = stablehlo.constant dense<[1.0]> : tensor<1xf32>
    check.expect_close %1, %2, max_ulp_difference = 0 : tensor<1xf32>, tensor<1xf32>
    func.return
  }
}
