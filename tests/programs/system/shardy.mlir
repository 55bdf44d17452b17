// Shardy's ops move a value between devices, and leave it as it is.
!t = tensor<2x2xf32>
sdy.mesh @mesh = <["x"=2]>

func.func @main() {
  %0 = sdy.constant dense<[[1.5, -2.0], [3.0, 4.0]]> : !t
  %1 = sdy.all_slice [{"x"}, {}] %0 out_sharding=<@mesh, [{"x"}, {}]> : !t
  %2 = sdy.all_to_all [{"x"}: 0->1] %1 out_sharding=<@mesh, [{}, {"x"}]> : !t
  %3 = sdy.collective_permute %2 out_sharding=<@mesh, [{}, {"x"}]> : !t
  %4 = sdy.sharded_to_unreduced [{}, {"x"}] %3 out_sharding=<@mesh, [{}, {}], unreduced={"x"}> : !t
  %5 = sdy.reduce_scatter [{"x"}, {}] %4 out_sharding=<@mesh, [{"x"}, {}]> : !t
  %6 = sdy.all_gather [{"x"}, {}] %5 out_sharding=<@mesh, [{}, {}]> : !t
  %7 = sdy.replicated_to_unreduced {"x"} %6 out_sharding=<@mesh, [{}, {}], unreduced={"x"}> : !t
  %8 = sdy.all_reduce {"x"} %7 out_sharding=<@mesh, [{}, {}]> : !t
  %9 = sdy.data_flow_edge %8 sharding=<@mesh, [{?}, {?}]> : !t
  %10 = sdy.func_data_flow_edge %9 : !t
  %r = sdy.named_computation<"double">(%10) in_shardings=[<@mesh, [{"x"}, {}]>] out_shardings=[<@mesh, [{}, {}]>] (%x: !t) {
    %sum = stablehlo.add %x, %x : !t
    sdy.return %sum : !t
  } : (!t) -> !t
  check.expect_eq_const %r, dense<[[3.0, -4.0], [6.0, 8.0]]> : !t
  return
}
