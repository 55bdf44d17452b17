func.func @main(%x: tensor<8xf32>, %n: tensor<2xi32>) -> (tensor<8xf32>, tensor<2xi32>) {
  %square = stablehlo.multiply %x, %x : tensor<8xf32>
  %y = stablehlo.tanh %square : tensor<8xf32>
  %q = stablehlo.divide %n, %n : tensor<2xi32>
  return %y, %q : tensor<8xf32>, tensor<2xi32>
}
