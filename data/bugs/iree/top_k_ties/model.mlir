module {
  func.func @main(%arg0: tensor<2xi32>) -> (tensor<1xi32>, tensor<1xi32>) {
    %0:2 = "chlo.top_k"(%arg0) {k = 1 : i64} : (tensor<2xi32>) -> (tensor<1xi32>, tensor<1xi32>)
    func.return %0#0, %0#1 : tensor<1xi32>, tensor<1xi32>
  }
}
