// Programs whose attributes and types each have an encoding of their own in bytecode.
module @kinds attributes {a.count = 3 : i32, a.list = [true, "x", {b = 7 : ui8}], a.unit} {
  func.func @main(%x: tensor<2x3xf32> {a.note = "first"} loc("x"), %i: tensor<2x1xi32>, %t: !stablehlo.token,
                  %b: tensor<?x2xf64, #stablehlo.bounds<5, ?>>, %u: tuple<tensor<complex<f32>>, tuple<>>) -> (tensor<2x3xf32> {a.note = 1.5 : bf16}) {
    %mask = stablehlo.constant dense<[true, false, true, true, false, false, false, false, true]> : tensor<9xi1>
    %few = stablehlo.constant dense<[true, false]> : tensor<2xi1>
    %all = stablehlo.constant dense<true> : tensor<20xi1>
    %one = stablehlo.constant dense<true> : tensor<i1>
    %small = stablehlo.constant dense<[-8, 7, -1]> : tensor<3xi4>
    %wide = stablehlo.constant dense<[(1.0, -0.0), (0x7FF8000000000001, 2.5)]> : tensor<2xcomplex<f64>>
    %none = stablehlo.constant dense<> : tensor<0x3xui16>
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %dot = stablehlo.dot_general %x, %x, contracting_dims = [1] x [1], precision = [HIGH, DEFAULT] : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x2xf32>
    %less = stablehlo.compare LT, %x, %x, TOTALORDER : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
    %rows = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
    %put = "stablehlo.scatter"(%x, %i, %rows) ({
    ^bb0(%p: tensor<f32>, %r: tensor<f32>):
      %s = stablehlo.add %p, %zero : tensor<f32>
      stablehlo.return %s : tensor<f32>
    }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = true} : (tensor<2x3xf32>, tensor<2x1xi32>, tensor<2x3xf32>) -> tensor<2x3xf32>
    %pool = "stablehlo.reduce_window"(%x, %zero) ({
    ^bb0(%p: tensor<f32>, %r: tensor<f32>):
      stablehlo.return %r : tensor<f32>
    }) {window_dimensions = array<i64: 1, 2>, padding = dense<[[0, 0], [1, 0]]> : tensor<2x2xi64>} : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
    %image = stablehlo.reshape %x : (tensor<2x3xf32>) -> tensor<1x2x3xf32>
    %kernel = stablehlo.reshape %x : (tensor<2x3xf32>) -> tensor<2x3x1xf32>
    %conv = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x3xf32>, tensor<2x3x1xf32>) -> tensor<1x1x1xf32>
    %fft = stablehlo.fft %x, type = RFFT, length = [3] : (tensor<2x3xf32>) -> tensor<2x2xcomplex<f32>>
    %sum = "stablehlo.all_reduce"(%x) ({
    ^bb0(%p: tensor<f32>, %r: tensor<f32>):
      stablehlo.return %r : tensor<f32>
    }) {replica_groups = dense<0> : tensor<1x1xi64>, channel_handle = #stablehlo.channel_handle<handle = 2, type = 0>, use_global_device_ids} : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %sent = "stablehlo.send"(%x, %t) {channel_handle = #stablehlo.channel_handle<handle = 0, type = 2>, is_host_transfer = true} : (tensor<2x3xf32>, !stablehlo.token) -> !stablehlo.token
    %call = stablehlo.custom_call @other(%x) {api_version = 2 : i32, backend_config = "a\00b", called_computations = [@inner], operand_layouts = [dense<[1, 0]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (tensor<2x3xf32>) -> tensor<2x3xf32>
    %y = func.call @inner(%put) : (tensor<2x3xf32>) -> tensor<2x3xf32> loc(callsite("f"("a.py":3:4) at fused["b.py":1:2 to 5:6, "g"]))
    return %y : tensor<2x3xf32>
  }
  func.func private @inner(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
    return %x : tensor<2x3xf32>
  }
}

// -----
func.func @main(%x: tensor<2x2xf32>, %a: tensor<f4E2M1FN>,
                %b: tensor<f8E4M3FNUZ>, %c: tensor<ui2>, %d: tensor<f8E8M0FNU>, %e: tensor<f6E3M2FN>) {
  %0 = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<atol = 1.0e-5, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2x2xf32>
  %1 = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = stablehlo.custom_call @other(%x) {api_version = 4 : i32, backend_config = {n = 3 : i8}} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----
func.func @main(%a: tensor<2x!quant.uniform<u8<1:200>:f32, 0.5:3>>, %b: tensor<2x!quant.uniform<i8:f32:0, {0.5:-1, 0.25}>>) {
  return
}

// -----
sdy.mesh @mesh = <["a"=1, "b"=4]>
sdy.mesh @one = <[], device_ids=[0]>
func.func @main(%x: tensor<8x4xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"b":(1)2, ?}p1, {?}], replicated={"a"}>},
                %y: tensor<8xf32> {sdy.sharding = #sdy.sharding<mesh<["c"=2]>, [{}], unreduced={"c"}>}) -> tensor<8x4xf32> {
  %0 = sdy.sharding_constraint %x <@mesh, [{"b"}, {}]> : tensor<8x4xf32>
  %1 = stablehlo.add %0, %x {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"b"}, {}]>]>, sdy.sharding_rule = #sdy.op_sharding_rule<([ik, j], [ik, j])->([ik, j]) {i=2, j=4, k=4} need_replication={j}>} : tensor<8x4xf32>
  %2 = sdy.all_gather [{"b"}, {}] %1 out_sharding=<@mesh, [{}, {}]> : tensor<8x4xf32>
  %3 = sdy.all_to_all [{"b"}: 0->1] %1 out_sharding=<@mesh, [{}, {"b"}]> : tensor<8x4xf32>
  return %2 : tensor<8x4xf32>
}

// -----
func.func @main(%x: tensor<4xf32>) {
  %0 = "stablehlo.collective_broadcast"(%x) {replica_groups = #stablehlo.replica_group_mesh_axes<mesh = #stablehlo.mesh<axes = [#stablehlo.mesh_axis<name = "a", size = 4>]>, axes = [#stablehlo.axis_ref<name = "a", sub_axis_info = (1)2>]>} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----
func.func @main(%x: tensor<2x3xf32>, %y: tensor<3xf32>, %i: tensor<2x1xi32>, %s: tensor<f32>, %t: !mhlo.token,
                %m: memref<2x?xf32>) {
  %0 = chlo.broadcast_add %x, %y {broadcast_dimensions = array<i64: 1>} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %1 = chlo.broadcast_compare %x, %y {comparison_direction = #chlo<comparison_direction GT>} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xi1>
  %2:2 = chlo.top_k(%x, k = 2) : tensor<2x3xf32> -> (tensor<2x2xf32>, tensor<2x2xi32>)
  %3 = "chlo.constant_like"(%x) {value = 2.5 : f32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %4 = "mhlo.gather"(%x, %i) {dimension_numbers = #mhlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = dense<[1, 3]> : tensor<2xi64>} : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  %5 = "mhlo.fusion"(%y) ({
  ^bb0(%p: tensor<3xf32>):
    %e = mhlo.exponential %p {result_accuracy = #mhlo.result_accuracy<ulps = 1, mode = #mhlo.result_accuracy_mode<TOLERANCE>>} : tensor<3xf32>
    mhlo.return %e : tensor<3xf32>
  }) {fusion_kind = #mhlo<fusion_kind kInput>} : (tensor<3xf32>) -> tensor<3xf32>
  %6 = mhlo.constant dense_resource<weights> : tensor<2xf32>
  %7 = "mhlo.dot_general"(%x, %y) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision HIGHEST>, #mhlo<precision DEFAULT>]} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
  %8:2 = "chlo.scan"(%y, %s) <{dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%p: tensor<f32>, %r: tensor<f32>):
    stablehlo.return %p, %r : tensor<f32>, tensor<f32>
  }) : (tensor<3xf32>, tensor<f32>) -> (tensor<3xf32>, tensor<f32>)
  return
}
{-# dialect_resources: {builtin: {weights: "0x040000000000803F00000040"}} #-}
