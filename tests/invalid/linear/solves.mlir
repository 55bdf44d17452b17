// expect: C2.*rank 2
func.func @main(%a: tensor<2xf32>) {
  %r = stablehlo.cholesky %a : (tensor<2xf32>) -> tensor<2xf32> // <- here
  return
}

// -----
// expect: C3.*square
func.func @main(%a: tensor<2x3xf32>) {
  %r = stablehlo.cholesky %a : (tensor<2x3xf32>) -> tensor<2x3xf32> // <- here
  return
}

// -----
// expect: element type
func.func @main(%a: tensor<2x2xi32>) {
  %r = stablehlo.cholesky %a : (tensor<2x2xi32>) -> tensor<2x2xi32> // <- here
  return
}

// -----
// expect: inferred element type
func.func @main(%a: tensor<2x2xf32>) {
  %r = stablehlo.cholesky %a : (tensor<2x2xf32>) -> tensor<2x2xf64> // <- here
  return
}

// -----
// expect: C1.*same element
func.func @main(%a: tensor<2x2xf32>, %b: tensor<2x2xf64>) {
  %r = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = false} : (tensor<2x2xf32>, tensor<2x2xf64>) -> tensor<2x2xf64> // <- here
  return
}

// -----
// expect: C2.*same rank
func.func @main(%a: tensor<2x2xf32>, %b: tensor<1x2x2xf32>) {
  %r = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = false} : (tensor<2x2xf32>, tensor<1x2x2xf32>) -> tensor<1x2x2xf32> // <- here
  return
}

// -----
// expect: C3.*batch dimension 0
func.func @main(%a: tensor<3x2x2xf32>, %b: tensor<4x2x2xf32>) {
  %r = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = false} : (tensor<3x2x2xf32>, tensor<4x2x2xf32>) -> tensor<4x2x2xf32> // <- here
  return
}

// -----
// expect: C3.*as many rows
func.func @main(%a: tensor<2x2xf32>, %b: tensor<3x2xf32>) {
  %r = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = false} : (tensor<2x2xf32>, tensor<3x2xf32>) -> tensor<3x2xf32> // <- here
  return
}

// -----
// expect: C3.*as many columns
func.func @main(%a: tensor<2x2xf32>, %b: tensor<2x3xf32>) {
  %r = "stablehlo.triangular_solve"(%a, %b) {left_side = false, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = false} : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32> // <- here
  return
}

// -----
// expect: inferred shape
func.func @main(%a: tensor<2x2xf32>, %b: tensor<2x3xf32>) {
  %r = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = false} : (tensor<2x2xf32>, tensor<2x3xf32>) -> tensor<2x2xf32> // <- here
  return
}

// -----
// expect: TRANSPOSE_INVALID
func.func @main(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  %r = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = true, transpose_a = #stablehlo<transpose TRANSPOSE_INVALID>, unit_diagonal = false} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32> // <- here
  return
}

// -----
// expect: C3.*square
func.func @main() {
  %x = stablehlo.iota dim = 0 : tensor<3x2xf32>
  %any = mhlo.copy %x : (tensor<3x2xf32>) -> tensor<?x?xf32>
  %r = stablehlo.cholesky %any : tensor<?x?xf32> // <- here
  return
}

// -----
// expect: uplo.*letters UL
func.func @main(%x0: tensor<2x2xf32>) {
  %r:2 = stablehlo.custom_call @lapack_spotrf_ffi(%x0) {} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>) // <- here
  return
}

// -----
// expect: uplo.*letters UL
func.func @main(%x0: tensor<2x2xf32>) {
  %r:2 = stablehlo.custom_call @lapack_spotrf_ffi(%x0) {mhlo.backend_config = {uplo = 0 : ui8}} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>) // <- here
  return
}

// -----
// expect: square
func.func @main(%x0: tensor<2x3xf32>) {
  %r:2 = stablehlo.custom_call @lapack_spotrf_ffi(%x0) {mhlo.backend_config = {uplo = 76 : ui8}} : (tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<i32>) // <- here
  return
}

// -----
// expect: element type
func.func @main(%x0: tensor<2x2xf32>) {
  %r:2 = stablehlo.custom_call @lapack_cpotrf_ffi(%x0) {mhlo.backend_config = {uplo = 76 : ui8}} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>) // <- here
  return
}

// -----
// expect: inferred shape
func.func @main(%x0: tensor<2x2xf32>) {
  %r:2 = stablehlo.custom_call @lapack_spotrf_ffi(%x0) {mhlo.backend_config = {uplo = 76 : ui8}} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xi32>) // <- here
  return
}

// -----
// expect: takes 4 operands, not 1
func.func @main(%x0: tensor<2x2xf32>) {
  %r:2 = stablehlo.custom_call @lapack_spotrf(%x0) {} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>) // <- here
  return
}

// -----
// expect: operand 0 must be an integer
func.func @main(%x0: tensor<2x2xf32>, %x1: tensor<2x2xf32>, %x2: tensor<2x2xf32>, %x3: tensor<2x2xf32>) {
  %r:2 = stablehlo.custom_call @lapack_spotrf(%x0, %x1, %x2, %x3) {} : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>) // <- here
  return
}

// -----
// expect: from 0 to 1, not 5
func.func @main() {
  %x0 = stablehlo.constant dense<5> : tensor<i32>
  %x1 = stablehlo.constant dense<1> : tensor<i32>
  %x2 = stablehlo.constant dense<2> : tensor<i32>
  %x3 = stablehlo.constant dense<1.0> : tensor<2x2xf32>
  %r:2 = stablehlo.custom_call @lapack_spotrf(%x0, %x1, %x2, %x3) {} : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>) // <- here
  return
}

// -----
// expect: inferred shape tensor<2xi32>
func.func @main(%x0: tensor<2x3xf32>) {
  %r:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%x0) {} : (tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xi32>, tensor<i32>) // <- here
  return
}

// -----
// expect: inferred element type
func.func @main(%x0: tensor<2x2xf32>) {
  %r:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%x0) {} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xi64>, tensor<i32>) // <- here
  return
}

// -----
// expect: rank 2
func.func @main(%x0: tensor<2xf32>) {
  %r:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%x0) {} : (tensor<2xf32>) -> (tensor<2xf32>, tensor<2xi32>, tensor<i32>) // <- here
  return
}

// -----
// expect: cannot have 1 operands and 2 results
func.func @main(%x0: tensor<2x2xf32>) {
  %r:2 = stablehlo.custom_call @lapack_sgetrf(%x0) {} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xi32>) // <- here
  return
}

// -----
// expect: as many columns
func.func @main(%x0: tensor<2x2xf32>, %x1: tensor<2x3xf32>) {
  %r:1 = stablehlo.custom_call @lapack_strsm_ffi(%x0, %x1) {mhlo.backend_config = {diag = 78 : ui8, side = 82 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}} : (tensor<2x2xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>) // <- here
  return
}

// -----
// expect: alpha must have rank 0
func.func @main(%x0: tensor<2x2xf32>, %x1: tensor<2x2xf32>, %x2: tensor<2x2xf32>) {
  %r:1 = stablehlo.custom_call @lapack_strsm_ffi(%x0, %x1, %x2) {mhlo.backend_config = {diag = 78 : ui8, side = 82 : ui8, trans_x = 78 : ui8, uplo = 76 : ui8}} : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>) -> (tensor<2x2xf32>) // <- here
  return
}

// -----
// expect: takes 10 operands
func.func @main(%x0: tensor<2x2xf32>, %x1: tensor<2x2xf32>) {
  %r:1 = stablehlo.custom_call @blas_strsm(%x0, %x1) {} : (tensor<2x2xf32>, tensor<2x2xf32>) -> (tensor<2x2xf32>) // <- here
  return
}

// -----
// expect: only with column-major
// status: 3
func.func @main() {
  %x0 = stablehlo.constant dense<1.0> : tensor<2x2xf32>
  %r:2 = stablehlo.custom_call @lapack_spotrf_ffi(%x0) {mhlo.backend_config = {uplo = 76 : ui8}} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>) // <- here
  return
}

// -----
// expect: only with column-major
// status: 3
func.func @main() {
  %x0 = stablehlo.constant dense<1.0> : tensor<2x2xf32>
  %r:2 = stablehlo.custom_call @lapack_spotrf_ffi(%x0) {mhlo.backend_config = {uplo = 76 : ui8}, operand_layouts = [dense<[1, 0]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>) // <- here
  return
}

// -----
// expect: must be square
func.func @main() {
  %a = stablehlo.constant dense<1.0> : tensor<2x3xf32>
  %r:2 = stablehlo.custom_call @Eigh(%a) : (tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>) // <- here
  return
}

// -----
// expect: incompatible with the declared tensor<3xf32>
func.func @main() {
  %a = stablehlo.constant dense<1.0> : tensor<2x3xf32>
  %r:2 = stablehlo.custom_call @Qr(%a) : (tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>) // <- here
  return
}

// -----
// expect: at least as many rows
func.func @main() {
  %a = stablehlo.constant dense<1.0> : tensor<2x3xf32>
  %t = stablehlo.constant dense<1.0> : tensor<2xf32>
  %q = stablehlo.custom_call @ProductOfElementaryHouseholderReflectors(%a, %t) : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32> // <- here
  return
}

// -----
// expect: column-major
// status: 3
func.func @main() {
  %a = stablehlo.constant dense<1.0> : tensor<2x3xf32>
  %r:2 = stablehlo.custom_call @lapack_sgeqrf_ffi(%a) : (tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2xf32>) // <- here
  return
}
