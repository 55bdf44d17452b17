// expect: id 1 twice
func.func @main(%x: tensor<2xf32>) {
  %y = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<[[0, 1, 1]]> : tensor<1x3xi64>} : (tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: lacks the id 1
func.func @main(%x: tensor<2xf32>) {
  %y = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<[[0, 2]]> : tensor<1x2xi64>} : (tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: multiple of 2
func.func @main(%x: tensor<2xf32>) {
  %y = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<2xf32>) -> tensor<5xf32> // <- here
  return
}

// -----
// expect: positive channel id
func.func @main(%x: tensor<2xf32>) {
  %y = "stablehlo.all_gather"(%x) {all_gather_dim = 0, use_global_device_ids, replica_groups = dense<[[0]]> : tensor<1x1xi64>} : (tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: C2
func.func @main(%x: tensor<2xf32>) {
  %y = "stablehlo.all_to_all"(%x) {split_dimension = 0, concat_dimension = 0, split_count = 3, replica_groups = dense<[[0, 1, 2]]> : tensor<1x3xi64>} : (tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: targets has the id 1 twice
func.func @main(%x: tensor<2xf32>) {
  %y = "stablehlo.collective_permute"(%x) {source_target_pairs = dense<[[0, 1], [2, 1]]> : tensor<2x2xi64>} : (tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: names replica 1, but the grid has only 1
// status: 3
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  %y = "stablehlo.cross-replica-sum"(%x) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: no such mesh
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  %y = "stablehlo.cross-replica-sum"(%x) {replica_groups = #stablehlo.replica_group_mesh_axes<mesh = @mesh, axes = []>} : (tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: root 5 is outside
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  %root = stablehlo.constant dense<5> : tensor<1xi32>
  %y = "stablehlo.collective_broadcast"(%x, %root) {has_dynamic_root, replica_groups = dense<[[0]]> : tensor<1x1xi64>} : (tensor<2xf32>, tensor<1xi32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: incompatible with the declared
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  %y = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<[[0]]> : tensor<1x1xi64>} : (tensor<2xf32>) -> tensor<4xf32> // <- here
  return
}

// -----
// expect: deadlock
func.func @main() {
  %token = stablehlo.create_token : !stablehlo.token
  %y:2 = "stablehlo.recv"(%token) {channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>} : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token) // <- here
  return
}

// -----
// expect: deadlock: process 0
func.func private @p0() {
  %token = stablehlo.create_token : !stablehlo.token
  %y:2 = "stablehlo.recv"(%token) {channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>} : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token) // <- here
  return
}
func.func private @p1() {
  %token = stablehlo.create_token : !stablehlo.token
  %y:2 = "stablehlo.recv"(%token) {channel_handle = #stablehlo.channel_handle<handle = 2, type = 1>} : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)
  return
}
func.func private @main() {
  "interpreter.run_parallel"() {programs = [[@p0], [@p1]]} : () -> ()
  return
}

// -----
// expect: deadlock: process 0
func.func private @p0() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  %y = "stablehlo.cross-replica-sum"(%x) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}
func.func private @p1() {
  %token = stablehlo.create_token : !stablehlo.token
  return
}
func.func private @main() {
  "interpreter.run_parallel"() {programs = [[@p0], [@p1]]} : () -> ()
  return
}

// -----
// expect: process 0 gives tensor<2xf32>, but process 1 gives tensor<3xf32>
func.func private @p0() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  %y = "stablehlo.cross-replica-sum"(%x) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
func.func private @p1() {
  %x = stablehlo.constant dense<1.0> : tensor<3xf32>
  %y = "stablehlo.cross-replica-sum"(%x) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<3xf32>) -> tensor<3xf32> // <- here
  return
}
func.func private @main() {
  "interpreter.run_parallel"() {programs = [[@p0], [@p1]]} : () -> ()
  return
}

// -----
// expect: elements differ
// status: 1
func.func private @p0() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  %y = "stablehlo.cross-replica-sum"(%x) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
func.func private @p1() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  check.expect_eq_const %x, dense<2.0> : tensor<2xf32> // <- here
  return
}
func.func private @main() {
  "interpreter.run_parallel"() {programs = [[@p0], [@p1]]} : () -> ()
  return
}

// -----
// expect: grid of its own
func.func private @p0() {
  "interpreter.run_parallel"() {programs = [[@p0]]} : () -> () // <- here
  return
}
func.func private @main() {
  "interpreter.run_parallel"() {programs = [[@p0]]} : () -> ()
  return
}

// -----
// expect: too many operands
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  "interpreter.run_parallel"(%x) {programs = [[@main]]} : (tensor<2xf32>) -> () // <- here
  return
}

// -----
// expect: @absent is undefined
func.func @main() {
  "interpreter.run_parallel"() {programs = [[@absent]]} : () -> () // <- here
  return
}

// -----
// expect: infeed is empty
func.func @main() {
  %token = stablehlo.create_token : !stablehlo.token
  %y:2 = "stablehlo.infeed"(%token) : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token) // <- here
  return
}

// -----
// expect: last result must be a token
func.func @main() {
  %token = stablehlo.create_token : !stablehlo.token
  %y = "stablehlo.infeed"(%token) : (!stablehlo.token) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: type must be 2
func.func @main() {
  %token = stablehlo.create_token : !stablehlo.token
  %y = "stablehlo.send"(%token) {channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, is_host_transfer = true} : (!stablehlo.token) -> !stablehlo.token // <- here
  return
}

// -----
// expect: has no iteration 0
// status: 1
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  check.expect_serialized_eq %x, probe_id = "never" : tensor<2xf32> // <- here
  return
}

// -----
// expect: elements differ
// status: 1
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  %p = interpreter.probe %x, probe_id = "x" : tensor<2xf32>
  %y = stablehlo.negate %x : tensor<2xf32>
  check.expect_serialized_eq %y, probe_id = "x" : tensor<2xf32> // <- here
  return
}

// -----
// expect: must be a future
func.func @main(%x: tensor<2xf32>) {
  %y = "stablehlo.async_done"(%x) : (tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: Shardy's collectives are not supported under interpreter.run_parallel
// status: 3
sdy.mesh @mesh = <["x"=2]>
func.func private @shard(%x: tensor<2xf32>) -> tensor<2xf32> {
  %sum = sdy.all_reduce {"x"} %x out_sharding=<@mesh, [{}]> : tensor<2xf32> // <- here
  return %sum : tensor<2xf32>
}
func.func @main() {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  %sums:2 = "interpreter.run_parallel"(%x, %x) {programs = [[@shard, @shard]]}
      : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  return
}

// -----
// expect: a shard of operand 0 is tensor<2xi32>
sdy.mesh @mesh = <["x"=2]>
func.func @main() {
  %x = stablehlo.constant dense<1> : tensor<4xi32>
  %r = sdy.manual_computation(%x) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>] manual_axes={"x"} (%a: tensor<4xi32>) { // <- here
    sdy.return %a : tensor<4xi32>
  } : (tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----
// expect: cannot be cut into 2 equal parts
sdy.mesh @mesh = <["x"=2]>
func.func @main() {
  %x = stablehlo.constant dense<1> : tensor<5xi32>
  %r = sdy.manual_computation(%x) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>] manual_axes={"x"} (%a: tensor<2xi32>) { // <- here
    sdy.return %a : tensor<2xi32>
  } : (tensor<5xi32>) -> tensor<5xi32>
  return
}

// -----
// expect: no such axis
sdy.mesh @mesh = <["x"=2]>
func.func @main() {
  %x = stablehlo.constant dense<1> : tensor<4xi32>
  %r = sdy.manual_computation(%x) in_shardings=[<@mesh, [{"y"}]>] out_shardings=[<@mesh, [{"y"}]>] manual_axes={"x"} (%a: tensor<2xi32>) { // <- here
    sdy.return %a : tensor<2xi32>
  } : (tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----
// expect: must not use values from outside
sdy.mesh @mesh = <["x"=2]>
func.func @main() {
  %x = stablehlo.constant dense<1> : tensor<4xi32>
  %r = sdy.manual_computation(%x) in_shardings=[<@mesh, [{}]>] out_shardings=[<@mesh, [{}]>] manual_axes={"x"} (%a: tensor<4xi32>) { // <- here
    sdy.return %x : tensor<4xi32>
  } : (tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----
// expect: unreduced sharding is not supported
// status: 3
sdy.mesh @mesh = <["x"=2]>
func.func @main() {
  %x = stablehlo.constant dense<1> : tensor<4xi32>
  %r = sdy.manual_computation(%x) in_shardings=[<@mesh, [{}], unreduced={"x"}>] out_shardings=[<@mesh, [{}], unreduced={"x"}>] manual_axes={"x"} (%a: tensor<4xi32>) { // <- here
    sdy.return %a : tensor<4xi32>
  } : (tensor<4xi32>) -> tensor<4xi32>
  return
}
