// The known answers of Threefry-2x32-20, from Random123.

func.func @cu_threefry2x32_ffi() {
  %x0 = stablehlo.constant dense<[0, 320440878]> : tensor<2xui32>
  %x1 = stablehlo.constant dense<[0, 57701188]> : tensor<2xui32>
  %x2 = stablehlo.constant dense<[0, 608135816]> : tensor<2xui32>
  %x3 = stablehlo.constant dense<[0, 2242054355]> : tensor<2xui32>
  %r:2 = stablehlo.custom_call @cu_threefry2x32_ffi(%x0, %x1, %x2, %x3)
      : (tensor<2xui32>, tensor<2xui32>, tensor<2xui32>, tensor<2xui32>) -> (tensor<2xui32>, tensor<2xui32>)
  check.expect_eq_const %r#0, dense<[1797259609, 3297917596]> : tensor<2xui32>
  check.expect_eq_const %r#1, dense<[2579123966, 1212020640]> : tensor<2xui32>
  return
}

func.func @hip_threefry2x32_ffi() {
  %x0 = stablehlo.constant dense<[0, 320440878]> : tensor<2xui32>
  %x1 = stablehlo.constant dense<[0, 57701188]> : tensor<2xui32>
  %x2 = stablehlo.constant dense<[0, 608135816]> : tensor<2xui32>
  %x3 = stablehlo.constant dense<[0, 2242054355]> : tensor<2xui32>
  %r:2 = stablehlo.custom_call @hip_threefry2x32_ffi(%x0, %x1, %x2, %x3)
      : (tensor<2xui32>, tensor<2xui32>, tensor<2xui32>, tensor<2xui32>) -> (tensor<2xui32>, tensor<2xui32>)
  check.expect_eq_const %r#0, dense<[1797259609, 3297917596]> : tensor<2xui32>
  check.expect_eq_const %r#1, dense<[2579123966, 1212020640]> : tensor<2xui32>
  return
}
