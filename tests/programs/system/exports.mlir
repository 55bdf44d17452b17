// Annotations leave a value as it is.
!t = tensor<2xf32>
module attributes {mhlo.num_partitions = 2 : i32} {
  sdy.mesh @devices = <["data"=2]> {stablehlo.mesh = {axes = [{name = "data", size = 2 : i64}]}}
  sdy.mesh @empty = <[]>

  func.func private @annotate(%x: !t {sdy.sharding = #sdy.sharding<@devices, [{"data"}]>}) -> !t {
    %0 = sdy.sharding_constraint %x <@devices, [{"data", ?}]> : !t
    %1 = sdy.reshard %0 <@devices, [{}]> : !t
    sdy.sharding_group %1 group_id=3 : !t
    %2 = sdy.propagation_barrier %1 allowed_direction=FORWARD : !t
    %3 = stablehlo.custom_call @Sharding(%2) {backend_config = "", mhlo.sharding = "{replicated}"} : (!t) -> !t
    %4 = stablehlo.custom_call @LayoutConstraint(%3)
        {operand_layouts = [dense<0> : tensor<1xindex>], result_layouts = [dense<0> : tensor<1xindex>]} : (!t) -> !t
    %5 = stablehlo.custom_call @annotate_device_placement(%4) {has_side_effect = true} : (!t) -> !t
    %6 = stablehlo.custom_call @MoveToHost(%5) : (!t) -> !t
    %7 = stablehlo.custom_call @MoveToDevice(%6) : (!t) -> !t
    %8 = stablehlo.custom_call @xla.sdy.FuncResultSharding(%7) : (!t) -> !t
    stablehlo.custom_call @xla.sdy.ShardingGroup(%8) : (!t) -> ()
    %9 = stablehlo.custom_call @xla.sdy.PropagationBarrier(%8) : (!t) -> !t
    %10 = stablehlo.custom_call @SPMDFullToShardShape(%9) : (!t) -> !t
    %11 = stablehlo.custom_call @SPMDShardToFullShape(%10) : (!t) -> !t
    return %11 : !t
  }

  func.func @main() {
    %holds = stablehlo.constant dense<true> : tensor<i1>
    %size = stablehlo.constant dense<2> : tensor<i32>
    stablehlo.custom_call @shape_assertion(%holds, %size) {error_message = "n is {0}"} : (tensor<i1>, tensor<i32>) -> ()
    %x = stablehlo.constant dense<[1.0, -2.0]> : !t
    %y = call @annotate(%x) : (!t) -> !t
    check.expect_eq_const %y, dense<[1.0, -2.0]> : !t
    return
  }
}

// -----
// A composite runs its decomposition, and not its regions.
func.func private @twice(%x: tensor<i32>) -> tensor<i32> {
  %y = stablehlo.add %x, %x : tensor<i32>
  return %y : tensor<i32>
}

func.func @main() {
  %x = stablehlo.constant dense<4> : tensor<i32>
  %y = stablehlo.composite "my_lib.v2.$twice" %x ({
  ^bb0(%a: tensor<i32>):
    stablehlo.return %a : tensor<i32>
  }) {decomposition = @twice} : (tensor<i32>) -> tensor<i32>
  check.expect_eq_const %y, dense<8> : tensor<i32>
  return
}

// -----
func.func @uninitialised() {
  %any = stablehlo.custom_call @AllocateBuffer() : () -> tensor<3xi32>
  stablehlo.custom_call @dce_sink(%any) {has_side_effect = true} : (tensor<3xi32>) -> ()
  %x = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %start = stablehlo.constant dense<0> : tensor<i32>
  %r = stablehlo.dynamic_update_slice %any, %x, %start : (tensor<3xi32>, tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq %r, %x : tensor<3xi32>
  return
}
