// A host callback without results is skipped, and any other may stand where it is not reached.
!t = tensor<i32>

func.func @skipped() {
  %x = stablehlo.constant dense<3> : !t
  %start = stablehlo.create_token : !stablehlo.token
  %end = stablehlo.custom_call @xla_ffi_python_cpu_callback(%start, %x) {has_side_effect = true} : (!stablehlo.token, !t) -> !stablehlo.token
  %none = stablehlo.custom_call @xla_python_cpu_callback(%x) {has_side_effect = true} : (!t) -> tuple<>
  stablehlo.custom_call @xla_python_gpu_callback(%x) : (!t) -> ()
  stablehlo.custom_call @xla_ffi_python_gpu_callback(%x) : (!t) -> ()
  stablehlo.custom_call @xla_ffi_partitioned_python_cpu_callback(%x) : (!t) -> ()
  stablehlo.custom_call @xla_ffi_partitioned_python_gpu_callback(%x) : (!t) -> ()
  stablehlo.custom_call @xla_buffer_python_cpu_callback(%x) : (!t) -> ()
  stablehlo.custom_call @xla_buffer_python_gpu_callback(%x) : (!t) -> ()
  check.expect_eq_const %x, dense<3> : !t
  return
}

func.func @not_reached() {
  %x = stablehlo.constant dense<3> : !t
  %has_failed = stablehlo.constant dense<false> : tensor<i1>
  %r = "stablehlo.if"(%has_failed) ({
    %y = stablehlo.custom_call @xla_ffi_python_cpu_callback(%x) : (!t) -> !t
    stablehlo.return %y : !t
  }, {
    stablehlo.return %x : !t
  }) : (tensor<i1>) -> !t
  check.expect_eq_const %r, dense<3> : !t
  return
}
