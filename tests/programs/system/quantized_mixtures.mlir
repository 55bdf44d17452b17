// Mixtures of quantised types that the specification allows. The values are worked out by hand.
!narrow = tensor<2x!quant.uniform<i8<-127:127>:f32, 0.5>>
!full = tensor<2x!quant.uniform<i8:f32, 0.25>>
func.func @add_with_other_storage_ranges() {
  %a = stablehlo.constant() <{value = dense<[2, -127]> : tensor<2xi8>}> : () -> !narrow
  %b = stablehlo.constant() <{value = dense<[4, -128]> : tensor<2xi8>}> : () -> !full
  %sum = stablehlo.add %a, %b : (!narrow, !full) -> !narrow
  %r = stablehlo.uniform_dequantize %sum : (!narrow) -> tensor<2xf32>
  check.expect_eq_const %r, dense<[2.0, -63.5]> : tensor<2xf32>
  return
}

!bias = tensor<2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>
!rows = tensor<1x2x!quant.uniform<i8:f32:1, {1.0, 4.0}>>
func.func @broadcast_to_other_scales() {
  %bias = stablehlo.constant() <{value = dense<[2, 4]> : tensor<2xi8>}> : () -> !bias
  %rows = stablehlo.broadcast_in_dim %bias, dims = [1] : (!bias) -> !rows
  %moved = stablehlo.uniform_dequantize %rows : (!rows) -> tensor<1x2xf32>
  check.expect_eq_const %moved, dense<[[2.0, 16.0]]> : tensor<1x2xf32>
  %sum = chlo.broadcast_add %rows, %bias : (!rows, !bias) -> !rows
  %r = stablehlo.uniform_dequantize %sum : (!rows) -> tensor<1x2xf32>
  check.expect_eq_const %r, dense<[[3.0, 24.0]]> : tensor<1x2xf32>
  %four = stablehlo.constant() <{value = dense<2> : tensor<1xi8>}> : () -> tensor<1x!quant.uniform<i8:f32:0, {2.0}>>
  %raised = chlo.broadcast_add %rows, %four : (!rows, tensor<1x!quant.uniform<i8:f32:0, {2.0}>>) -> !rows
  %s = stablehlo.uniform_dequantize %raised : (!rows) -> tensor<1x2xf32>
  check.expect_eq_const %s, dense<[[6.0, 20.0]]> : tensor<1x2xf32>
  return
}

!unsigned = tensor<2x!quant.uniform<u8:f32, 1.0:128>>
!sum = tensor<!quant.uniform<i32:f32, 0.25>>
func.func @products_of_other_storage_types() {
  %a = stablehlo.constant() <{value = dense<[130, 127]> : tensor<2xui8>}> : () -> !unsigned
  %b = stablehlo.constant() <{value = dense<[4, 3]> : tensor<2xi8>}> : () -> !full
  %dot = stablehlo.dot %a, %b : (!unsigned, !full) -> !sum
  %r = stablehlo.uniform_dequantize %dot : (!sum) -> tensor<f32>
  check.expect_eq_const %r, dense<1.25> : tensor<f32>
  %einsum = stablehlo.einsum %a, %b, config = "i,i->" : (!unsigned, !full) -> tensor<f32>
  check.expect_eq_const %einsum, dense<1.25> : tensor<f32>
  return
}
