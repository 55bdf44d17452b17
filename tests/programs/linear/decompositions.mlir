// One call for each signature of the decompositions. The values are SciPy's. Where signs are open,
// only magnitudes are checked.

func.func @cusolver_geqrf_ffi() {
  %x0 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %r:2 = stablehlo.custom_call @cusolver_geqrf_ffi(%x0) {
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>]}
      : (tensor<3x2xf64>) -> (tensor<3x2xf64>, tensor<2xf64>)
  check.expect_almost_eq_const %r#0, dense<[[-5.0, -6.2], [0.5, -3.944616585], [0.0, 0.272308292]]> : tensor<3x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#1, dense<[1.6, 1.861934215]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  return
}

func.func @lapack_dgeqp3_ffi() {
  %x0 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %x1 = stablehlo.constant dense<[0, 0]> : tensor<2xi32>
  %r:3 = stablehlo.custom_call @lapack_dgeqp3_ffi(%x0, %x1) {
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>]}
      : (tensor<3x2xf64>, tensor<2xi32>) -> (tensor<3x2xf64>, tensor<2xi32>, tensor<2xf64>)
  check.expect_almost_eq_const %r#0, dense<[[-7.348469228, -4.218565668], [0.838477068, 2.683971629], [0.239564877, 0.365098278]]> : tensor<3x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#1, dense<[2, 1]> : tensor<2xi32>
  check.expect_almost_eq_const %r#2, dense<[1.136082763, 1.764762844]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  return
}

func.func @lapack_dorgqr_ffi() {
  %x0 = stablehlo.constant dense<[[-5.0, -6.2], [0.5, -3.944616585], [0.0, 0.272308292]]> : tensor<3x2xf64>
  %x1 = stablehlo.constant dense<[1.6, 1.861934215]> : tensor<2xf64>
  %r:1 = stablehlo.custom_call @lapack_dorgqr_ffi(%x0, %x1) {
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>]}
      : (tensor<3x2xf64>, tensor<2xf64>) -> (tensor<3x2xf64>)
  check.expect_almost_eq_const %r#0, dense<[[-0.6, 0.689547372], [-0.8, -0.517160529], [0.0, -0.507020126]]> : tensor<3x2xf64> {tolerance = 1.0e-8 : f64}
  return
}

func.func @lapack_dormqr_ffi() {
  %x0 = stablehlo.constant dense<[[-5.0, -6.2], [0.5, -3.944616585], [0.0, 0.272308292]]> : tensor<3x2xf64>
  %x1 = stablehlo.constant dense<[1.6, 1.861934215]> : tensor<2xf64>
  %x2 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %r:1 = stablehlo.custom_call @lapack_dormqr_ffi(%x0, %x1, %x2) {
      mhlo.backend_config = {left = true, transpose = true},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>]}
      : (tensor<3x2xf64>, tensor<2xf64>, tensor<3x2xf64>) -> (tensor<3x2xf64>)
  check.expect_almost_eq_const %r#0, dense<[[-5.0, -6.2], [0.0, -3.944616583], [0.0, 0.000000003]]> : tensor<3x2xf64> {tolerance = 1.0e-8 : f64}
  return
}

func.func @lapack_dgehrd_ffi() {
  %x0 = stablehlo.constant dense<[[4.0, 1.0, 2.0], [3.0, 5.0, 1.0], [4.0, 0.0, 6.0]]> : tensor<3x3xf64>
  %r:3 = stablehlo.custom_call @lapack_dgehrd_ffi(%x0) {
      mhlo.backend_config = {low = 1 : i32, high = 3 : i32},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<> : tensor<0xindex>]}
      : (tensor<3x3xf64>) -> (tensor<3x3xf64>, tensor<2xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[4.0, -2.2, 0.4], [-5.0, 6.12, -0.84], [0.5, 0.16, 4.88]]> : tensor<3x3xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#1, dense<[1.6, 0.0]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#2, dense<0> : tensor<i32>
  return
}

func.func @lapack_dsytrd_ffi() {
  %x0 = stablehlo.constant dense<[[4.0, 1.0, 2.0], [3.0, 5.0, 1.0], [4.0, 0.0, 6.0]]> : tensor<3x3xf64>
  %r:5 = stablehlo.custom_call @lapack_dsytrd_ffi(%x0) {
      mhlo.backend_config = {uplo = 76 : ui8},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<> : tensor<0xindex>]}
      : (tensor<3x3xf64>) -> (tensor<3x3xf64>, tensor<3xf64>, tensor<2xf64>, tensor<2xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[4.0, 1.0, 2.0], [-5.0, 5.64, 1.0], [0.5, -0.48, 5.36]]> : tensor<3x3xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#1, dense<[4.0, 5.64, 5.36]> : tensor<3xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#2, dense<[-5.0, -0.48]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#3, dense<[1.6, 0.0]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

func.func @hipsolver_sytrd_ffi() {
  %x0 = stablehlo.constant dense<[[(2.0, 0.0), (1.0, -1.0)], [(1.0, 1.0), (3.0, 0.0)]]> : tensor<2x2xcomplex<f64>>
  %r:5 = stablehlo.custom_call @hipsolver_sytrd_ffi(%x0) {
      mhlo.backend_config = {lower = false},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xcomplex<f64>>) -> (tensor<2x2xcomplex<f64>>, tensor<2xf64>, tensor<1xf64>, tensor<1xcomplex<f64>>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[(2.0, 0.0), (-1.414213562, 0.0)], [(1.0, 1.0), (3.0, 0.0)]]> : tensor<2x2xcomplex<f64>> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#1, dense<[2.0, 3.0]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#2, dense<[-1.414213562]> : tensor<1xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#3, dense<[(1.707106781, -0.707106781)]> : tensor<1xcomplex<f64>> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

func.func @cusolver_syevd_ffi() {
  %x0 = stablehlo.constant dense<[[(2.0, 0.0), (1.0, -1.0)], [(1.0, 1.0), (3.0, 0.0)]]> : tensor<2x2xcomplex<f64>>
  %r:3 = stablehlo.custom_call @cusolver_syevd_ffi(%x0) {
      mhlo.backend_config = {lower = true, algorithm = 0 : ui8},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xcomplex<f64>>) -> (tensor<2x2xcomplex<f64>>, tensor<2xf64>, tensor<i32>)
  %m0 = stablehlo.abs %r#0 : (tensor<2x2xcomplex<f64>>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m0, dense<[[0.816496581, 0.577350269], [0.577350269, 0.816496581]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#1, dense<[1.0, 4.0]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#2, dense<0> : tensor<i32>
  return
}

func.func @eigh() {
  %x0 = stablehlo.constant dense<[[(2.0, 0.0), (0.0, 1.0)], [(1.0, 1.0), (5.0, 0.0)]]> : tensor<2x2xcomplex<f64>>
  %r:2 = stablehlo.custom_call @Eigh(%x0) {
      backend_config = "0,1,100,1e-6"}
      : (tensor<2x2xcomplex<f64>>) -> (tensor<2x2xcomplex<f64>>, tensor<2xf64>)
  %m0 = stablehlo.abs %r#0 : (tensor<2x2xcomplex<f64>>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m0, dense<[[0.957092026, 0.289784149], [0.289784149, 0.957092026]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#1, dense<[1.697224362, 5.302775638]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  return
}

func.func @lapack_dgesdd_ffi() {
  %x0 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %r:5 = stablehlo.custom_call @lapack_dgesdd_ffi(%x0) {
      mhlo.backend_config = {mode = 65 : ui8},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<3x2xf64>) -> (tensor<3x2xf64>, tensor<2xf64>, tensor<3x3xf64>, tensor<2x2xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#1, dense<[8.586240733, 2.297056831]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  %m2 = stablehlo.abs %r#2 : (tensor<3x3xf64>) -> tensor<3x3xf64>
  check.expect_almost_eq_const %m2, dense<[[0.28581968, 0.868206593, 0.405616101], [0.937915155, 0.166643855, 0.304212076], [0.196525499, 0.467383287, 0.861934215]]> : tensor<3x3xf64> {tolerance = 1.0e-8 : f64}
  %m3 = stablehlo.abs %r#3 : (tensor<2x2xf64>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m3, dense<[[0.536802986, 0.843707624], [0.843707624, 0.536802986]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

func.func @lapack_dgesvd_ffi() {
  %x0 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %r:5 = stablehlo.custom_call @lapack_dgesvd_ffi(%x0) {
      mhlo.backend_config = {mode = 78 : ui8},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<3x2xf64>) -> (tensor<3x2xf64>, tensor<2xf64>, tensor<3x3xf64>, tensor<2x2xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#1, dense<[8.586240733, 2.297056831]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

func.func @cusolver_gesvd_ffi() {
  %x0 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %r:5 = stablehlo.custom_call @cusolver_gesvd_ffi(%x0) {
      mhlo.backend_config = {full_matrices = false, compute_uv = true, transposed = false},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<3x2xf64>) -> (tensor<3x2xf64>, tensor<2xf64>, tensor<3x2xf64>, tensor<2x2xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#1, dense<[8.586240733, 2.297056831]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  %m2 = stablehlo.abs %r#2 : (tensor<3x2xf64>) -> tensor<3x2xf64>
  check.expect_almost_eq_const %m2, dense<[[0.28581968, 0.868206593], [0.937915155, 0.166643855], [0.196525499, 0.467383287]]> : tensor<3x2xf64> {tolerance = 1.0e-8 : f64}
  %m3 = stablehlo.abs %r#3 : (tensor<2x2xf64>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m3, dense<[[0.536802986, 0.843707624], [0.843707624, 0.536802986]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

func.func @cusolver_gesvdj_ffi() {
  %x0 = stablehlo.constant dense<[[(2.0, 0.0), (0.0, 1.0)], [(1.0, 1.0), (5.0, 0.0)]]> : tensor<2x2xcomplex<f64>>
  %r:5 = stablehlo.custom_call @cusolver_gesvdj_ffi(%x0) {
      mhlo.backend_config = {full_matrices = true, compute_uv = true},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xcomplex<f64>>) -> (tensor<2x2xcomplex<f64>>, tensor<2xf64>, tensor<2x2xcomplex<f64>>, tensor<2x2xcomplex<f64>>, tensor<i32>)
  check.expect_almost_eq_const %r#1, dense<[5.251270028, 2.103369463]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  %m2 = stablehlo.abs %r#2 : (tensor<2x2xcomplex<f64>>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m2, dense<[[0.157709752, 0.987485511], [0.987485511, 0.157709752]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  %m3 = stablehlo.abs %r#3 : (tensor<2x2xcomplex<f64>>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m3, dense<[[0.260894207, 0.965367398], [0.965367398, 0.260894207]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

func.func @lapack_dgeev_ffi() {
  %x0 = stablehlo.constant dense<[[1.0, -2.0], [8.0, 1.0]]> : tensor<2x2xf64>
  %r:5 = stablehlo.custom_call @lapack_dgeev_ffi(%x0) {
      mhlo.backend_config = {compute_left = 86 : ui8, compute_right = 86 : ui8},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xf64>) -> (tensor<2xf64>, tensor<2xf64>, tensor<2x2xcomplex<f64>>, tensor<2x2xcomplex<f64>>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[1.0, 1.0]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#1, dense<[4.0, -4.0]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  %m2 = stablehlo.abs %r#2 : (tensor<2x2xcomplex<f64>>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m2, dense<[[0.894427191, 0.894427191], [0.447213595, 0.447213595]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  %m3 = stablehlo.abs %r#3 : (tensor<2x2xcomplex<f64>>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m3, dense<[[0.447213595, 0.447213595], [0.894427191, 0.894427191]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

func.func @cuhybrid_eig_real() {
  %x0 = stablehlo.constant dense<[[1.0, -2.0], [8.0, 1.0]]> : tensor<2x2xf64>
  %r:5 = stablehlo.custom_call @cuhybrid_eig_real(%x0) {
      mhlo.backend_config = {left = false, right = true},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xf64>) -> (tensor<2xf64>, tensor<2xf64>, tensor<2x2xcomplex<f64>>, tensor<2x2xcomplex<f64>>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[1.0, 1.0]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#1, dense<[4.0, -4.0]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  %m3 = stablehlo.abs %r#3 : (tensor<2x2xcomplex<f64>>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m3, dense<[[0.447213595, 0.447213595], [0.894427191, 0.894427191]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

func.func @cusolver_geev_ffi() {
  %x0 = stablehlo.constant dense<[[1.0, -2.0], [8.0, 1.0]]> : tensor<2x2xf64>
  %r:5 = stablehlo.custom_call @cusolver_geev_ffi(%x0) {
      mhlo.backend_config = {left = false, right = false},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xf64>) -> (tensor<2x2xf64>, tensor<2xcomplex<f64>>, tensor<2x2xf64>, tensor<2x2xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#1, dense<[(1.0, 4.0), (1.0, -4.0)]> : tensor<2xcomplex<f64>> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

func.func @lapack_zgeev_ffi() {
  %x0 = stablehlo.constant dense<[[(2.0, 0.0), (0.0, 1.0)], [(1.0, 1.0), (5.0, 0.0)]]> : tensor<2x2xcomplex<f64>>
  %r:4 = stablehlo.custom_call @lapack_zgeev_ffi(%x0) {
      mhlo.backend_config = {compute_left = 86 : ui8, compute_right = 78 : ui8},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xcomplex<f64>>) -> (tensor<2xcomplex<f64>>, tensor<2x2xcomplex<f64>>, tensor<2x2xcomplex<f64>>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[(2.306102798, -0.418796525), (4.693897202, 0.418796525)]> : tensor<2xcomplex<f64>> {tolerance = 1.0e-8 : f64}
  %m1 = stablehlo.abs %r#1 : (tensor<2x2xcomplex<f64>>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m1, dense<[[0.938834822, 0.460470932], [0.344367794, 0.887674783]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#3, dense<0> : tensor<i32>
  return
}

func.func @hiphybrid_eig_comp() {
  %x0 = stablehlo.constant dense<[[(2.0, 0.0), (0.0, 1.0)], [(1.0, 1.0), (5.0, 0.0)]]> : tensor<2x2xcomplex<f64>>
  %r:4 = stablehlo.custom_call @hiphybrid_eig_comp(%x0) {
      mhlo.backend_config = {left = false, right = true},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xcomplex<f64>>) -> (tensor<2xcomplex<f64>>, tensor<2x2xcomplex<f64>>, tensor<2x2xcomplex<f64>>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[(2.306102798, -0.418796525), (4.693897202, 0.418796525)]> : tensor<2xcomplex<f64>> {tolerance = 1.0e-8 : f64}
  %m2 = stablehlo.abs %r#2 : (tensor<2x2xcomplex<f64>>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m2, dense<[[0.887674783, 0.344367794], [0.460470932, 0.938834822]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#3, dense<0> : tensor<i32>
  return
}

func.func @lapack_dgees_ffi() {
  %x0 = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>
  %r:6 = stablehlo.custom_call @lapack_dgees_ffi(%x0) {
      mhlo.backend_config = {mode = 86 : ui8, sort = 78 : ui8},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<> : tensor<0xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xf64>) -> (tensor<2x2xf64>, tensor<2x2xf64>, tensor<2xf64>, tensor<2xf64>, tensor<i32>, tensor<i32>)
  %m0 = stablehlo.abs %r#0 : (tensor<2x2xf64>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m0, dense<[[0.372281323, 1.0], [0.0, 5.372281323]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  %m1 = stablehlo.abs %r#1 : (tensor<2x2xf64>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m1, dense<[[0.82456484, 0.565767465], [0.565767465, 0.82456484]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#2, dense<[-0.372281323, 5.372281323]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#3, dense<[0.0, 0.0]> : tensor<2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  check.expect_eq_const %r#5, dense<0> : tensor<i32>
  return
}

func.func @lapack_zgees_ffi() {
  %x0 = stablehlo.constant dense<[[(2.0, 0.0), (0.0, 1.0)], [(1.0, 1.0), (5.0, 0.0)]]> : tensor<2x2xcomplex<f64>>
  %r:5 = stablehlo.custom_call @lapack_zgees_ffi(%x0) {
      mhlo.backend_config = {mode = 78 : ui8, sort = 78 : ui8},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<> : tensor<0xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xcomplex<f64>>) -> (tensor<2x2xcomplex<f64>>, tensor<2x2xcomplex<f64>>, tensor<2xcomplex<f64>>, tensor<i32>, tensor<i32>)
  %m0 = stablehlo.abs %r#0 : (tensor<2x2xcomplex<f64>>) -> tensor<2x2xf64>
  check.expect_almost_eq_const %m0, dense<[[2.343821803, 2.073267441], [0.0, 4.712542995]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_almost_eq_const %r#2, dense<[(2.306102798, -0.418796525), (4.693897202, 0.418796525)]> : tensor<2xcomplex<f64>> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#3, dense<0> : tensor<i32>
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

func.func @lapack_dgtsv_ffi() {
  %x0 = stablehlo.constant dense<[0.0, 5.0, 1.0]> : tensor<3xf64>
  %x1 = stablehlo.constant dense<[2.0, 3.0, 4.0]> : tensor<3xf64>
  %x2 = stablehlo.constant dense<[1.0, 1.0, 0.0]> : tensor<3xf64>
  %x3 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %r:5 = stablehlo.custom_call @lapack_dgtsv_ffi(%x0, %x1, %x2, %x3) {
      operand_layouts = [dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<3xf64>, tensor<3xf64>, tensor<3xf64>, tensor<3x2xf64>) -> (tensor<3xf64>, tensor<3xf64>, tensor<3xf64>, tensor<3x2xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#3, dense<[[8.5, -7.5], [-14.0, 16.0], [3.5, -3.5]]> : tensor<3x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#4, dense<0> : tensor<i32>
  return
}

func.func @cusparse_gtsv2_ffi() {
  %x0 = stablehlo.constant dense<[0.0, 5.0, 1.0]> : tensor<3xf64>
  %x1 = stablehlo.constant dense<[2.0, 3.0, 4.0]> : tensor<3xf64>
  %x2 = stablehlo.constant dense<[1.0, 1.0, 0.0]> : tensor<3xf64>
  %x3 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %r:1 = stablehlo.custom_call @cusparse_gtsv2_ffi(%x0, %x1, %x2, %x3) {
      operand_layouts = [dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>]}
      : (tensor<3xf64>, tensor<3xf64>, tensor<3xf64>, tensor<3x2xf64>) -> (tensor<3x2xf64>)
  check.expect_almost_eq_const %r#0, dense<[[8.5, -7.5], [-14.0, 16.0], [3.5, -3.5]]> : tensor<3x2xf64> {tolerance = 1.0e-8 : f64}
  return
}

func.func @tridiagonal_solve_perturbed_ffi() {
  %x0 = stablehlo.constant dense<[0.0, 5.0, 1.0]> : tensor<3xf64>
  %x1 = stablehlo.constant dense<[2.0, 3.0, 4.0]> : tensor<3xf64>
  %x2 = stablehlo.constant dense<[1.0, 1.0, 0.0]> : tensor<3xf64>
  %x3 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %r:1 = stablehlo.custom_call @tridiagonal_solve_perturbed_ffi(%x0, %x1, %x2, %x3) {
      operand_layouts = [dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0]> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>]}
      : (tensor<3xf64>, tensor<3xf64>, tensor<3xf64>, tensor<3x2xf64>) -> (tensor<3x2xf64>)
  check.expect_almost_eq_const %r#0, dense<[[8.5, -7.5], [-14.0, 16.0], [3.5, -3.5]]> : tensor<3x2xf64> {tolerance = 1.0e-8 : f64}
  return
}

func.func @ludecomposition() {
  %x0 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %r:3 = stablehlo.custom_call @LuDecomposition(%x0)
      : (tensor<3x2xf64>) -> (tensor<3x2xf64>, tensor<2xi32>, tensor<3xi32>)
  check.expect_almost_eq_const %r#0, dense<[[4.0, 7.0], [0.75, -4.25], [0.0, -0.470588235]]> : tensor<3x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#1, dense<[1, 1]> : tensor<2xi32>
  check.expect_eq_const %r#2, dense<[1, 0, 2]> : tensor<3xi32>
  return
}

func.func @cu_lu_pivots_to_permutation() {
  %x0 = stablehlo.constant dense<[1, 1]> : tensor<2xi32>
  %r:1 = stablehlo.custom_call @cu_lu_pivots_to_permutation(%x0)
      : (tensor<2xi32>) -> (tensor<3xi32>)
  check.expect_eq_const %r#0, dense<[1, 0, 2]> : tensor<3xi32>
  return
}

func.func @cusolver_getrf_ffi() {
  %x0 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %r:3 = stablehlo.custom_call @cusolver_getrf_ffi(%x0) {
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<> : tensor<0xindex>]}
      : (tensor<3x2xf64>) -> (tensor<3x2xf64>, tensor<2xi32>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[4.0, 7.0], [0.75, -4.25], [0.0, -0.470588235]]> : tensor<3x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#1, dense<[2, 2]> : tensor<2xi32>
  check.expect_eq_const %r#2, dense<0> : tensor<i32>
  return
}

func.func @cusolver_potrf_ffi() {
  %x0 = stablehlo.constant dense<[[4.0, 0.0], [2.0, 10.0]]> : tensor<2x2xf64>
  %r:2 = stablehlo.custom_call @cusolver_potrf_ffi(%x0) {
      mhlo.backend_config = {lower = true},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xf64>) -> (tensor<2x2xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[2.0, 0.0], [1.0, 3.0]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#1, dense<0> : tensor<i32>
  return
}

func.func @hipsolver_getrf_ffi() {
  %x0 = stablehlo.constant dense<[[3.0, 1.0], [4.0, 7.0], [0.0, 2.0]]> : tensor<3x2xf64>
  %r:3 = stablehlo.custom_call @hipsolver_getrf_ffi(%x0) {
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0]> : tensor<1xindex>, dense<> : tensor<0xindex>]}
      : (tensor<3x2xf64>) -> (tensor<3x2xf64>, tensor<2xi32>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[4.0, 7.0], [0.75, -4.25], [0.0, -0.470588235]]> : tensor<3x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#1, dense<[2, 2]> : tensor<2xi32>
  check.expect_eq_const %r#2, dense<0> : tensor<i32>
  return
}

func.func @hipsolver_potrf_ffi() {
  %x0 = stablehlo.constant dense<[[4.0, 0.0], [2.0, 10.0]]> : tensor<2x2xf64>
  %r:2 = stablehlo.custom_call @hipsolver_potrf_ffi(%x0) {
      mhlo.backend_config = {lower = true},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]}
      : (tensor<2x2xf64>) -> (tensor<2x2xf64>, tensor<i32>)
  check.expect_almost_eq_const %r#0, dense<[[2.0, 0.0], [1.0, 3.0]]> : tensor<2x2xf64> {tolerance = 1.0e-8 : f64}
  check.expect_eq_const %r#1, dense<0> : tensor<i32>
  return
}
