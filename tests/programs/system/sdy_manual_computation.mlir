// sdy.manual_computation runs its body on each shard: here it reverses each half of a vector.
sdy.mesh @pair = <["d"=2]>
func.func @halves() {
  %x = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = sdy.manual_computation(%x) in_shardings=[<@pair, [{"d"}]>] out_shardings=[<@pair, [{"d"}]>] manual_axes={"d"} (%half: tensor<2xi32>) {
    %s = stablehlo.reverse %half, dims = [0] : tensor<2xi32>
    sdy.return %s : tensor<2xi32>
  } : (tensor<4xi32>) -> tensor<4xi32>
  check.expect_eq_const %r, dense<[2, 1, 4, 3]> : tensor<4xi32>
  func.return
}

// The devices lie in the mesh as [[3, 1], [0, 2]]. Each gathers the ids along "j", then "i".
sdy.mesh @square = <["i"=2, "j"=2], device_ids=[3, 1, 0, 2]>
func.func @groups_as_axes() {
  %r = sdy.manual_computation() in_shardings=[] out_shardings=[<@square, [{}]>] manual_axes={"i", "j"} () {
    %id = stablehlo.partition_id : tensor<ui32>
    %one = stablehlo.reshape %id : (tensor<ui32>) -> tensor<1xui32>
    %all = "stablehlo.all_gather"(%one) {all_gather_dim = 0 : i64, channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, use_global_device_ids,
        replica_groups = #stablehlo.replica_group_mesh_axes<mesh = @square, axes = [#stablehlo.axis_ref<name = "j">, #stablehlo.axis_ref<name = "i">]>} : (tensor<1xui32>) -> tensor<4xui32>
    sdy.return %all : tensor<4xui32>
  } : () -> tensor<4xui32>
  check.expect_eq_const %r, dense<[3, 0, 1, 2]> : tensor<4xui32>
  func.return
}

// Rows are cut along "i", and then columns along "j". Each device adds its id.
func.func @one_within_another() {
  %x = stablehlo.constant dense<[[10, 20], [30, 40]]> : tensor<2x2xui32>
  %r = sdy.manual_computation(%x) in_shardings=[<@square, [{"i"}, {"j", ?}]>] out_shardings=[<@square, [{"i"}, {?}]>] manual_axes={"i"} (%row: tensor<1x2xui32>) {
    %whole = sdy.all_gather [{}, {"j"}] %row out_sharding=<@square, [{}, {}]> : tensor<1x2xui32>
    %s = sdy.manual_computation(%whole) in_shardings=[<@square, [{}, {"j"}]>] out_shardings=[<@square, [{}, {"j"}]>] manual_axes={"j"} (%element: tensor<1x1xui32>) {
      %id = stablehlo.partition_id : tensor<ui32>
      %one = stablehlo.reshape %id : (tensor<ui32>) -> tensor<1x1xui32>
      %sum = stablehlo.add %element, %one : tensor<1x1xui32>
      sdy.return %sum : tensor<1x1xui32>
    } : (tensor<1x2xui32>) -> tensor<1x2xui32>
    sdy.return %s : tensor<1x2xui32>
  } : (tensor<2x2xui32>) -> tensor<2x2xui32>
  check.expect_eq_const %r, dense<[[13, 21], [30, 42]]> : tensor<2x2xui32>
  func.return
}

func.func @without_a_mesh() {
  sdy.manual_computation() in_shardings=[] out_shardings=[] manual_axes={"d"} () {
    sdy.return
  } : () -> ()
  %x = stablehlo.constant dense<1> : tensor<i32>
  check.expect_eq_const %x, dense<1> : tensor<i32>
  func.return
}
