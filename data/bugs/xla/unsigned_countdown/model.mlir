module {
  func.func @main(%arg0: tensor<1xui32>) -> tensor<ui32> {
    %0 = stablehlo.constant dense<2> : tensor<ui32>
    %1 = stablehlo.constant dense<0> : tensor<ui32>
    %2:2 = "stablehlo.while"(%arg0, %0) ({
    ^bb0(%arg1: tensor<1xui32>, %arg2: tensor<ui32>):
      %3 = stablehlo.compare GT, %arg2, %1 : (tensor<ui32>, tensor<ui32>) -> tensor<i1>
      stablehlo.return %3 : tensor<i1>
    }, {
    ^bb0(%arg3: tensor<1xui32>, %arg4: tensor<ui32>):
      %4 = stablehlo.constant dense<0> : tensor<1xui32>
      %5 = stablehlo.constant dense<1> : tensor<ui32>
      %6 = stablehlo.subtract %arg4, %5 : tensor<ui32>
      stablehlo.return %4, %6 : tensor<1xui32>, tensor<ui32>
    }) : (tensor<1xui32>, tensor<ui32>) -> (tensor<1xui32>, tensor<ui32>)
    func.return %2#1 : tensor<ui32>
  }
}
