/* LAPACK's routines on column-major host arrays, for f32 and f64.
 *
 * Each takes the dtype and then the arguments of the routine of that name, which LAPACK documents.
 * <wick/linalg.h> is the checked interface on views. */
#ifndef WICK_LAPACK_H
#define WICK_LAPACK_H

#include <wick/dtype.h>

WICK_BEGIN_DECLARATIONS

void wick_lapack_gesv(wick_dtype dtype, int n, int nrhs, void *a, int lda, int *ipiv, void *b,
                      int ldb, int *info);
void wick_lapack_trtrs(wick_dtype dtype, char uplo, char trans, char diag, int n, int nrhs, void *a,
                       int lda, void *b, int ldb, int *info);
void wick_lapack_gels(wick_dtype dtype, char trans, int m, int n, int nrhs, void *a, int lda,
                      void *b, int ldb, void *work, int lwork, int *info);
void wick_lapack_syev(wick_dtype dtype, char jobz, char uplo, int n, void *a, int lda, void *w,
                      void *work, int lwork, int *info);
void wick_lapack_geev(wick_dtype dtype, char jobvl, char jobvr, int n, void *a, int lda, void *wr,
                      void *wi, void *vl, int ldvl, void *vr, int ldvr, void *work, int lwork,
                      int *info);
void wick_lapack_gesvd(wick_dtype dtype, char jobu, char jobvt, int m, int n, void *a, int lda,
                       void *s, void *u, int ldu, void *vt, int ldvt, void *work, int lwork,
                       int *info);
void wick_lapack_getrf(wick_dtype dtype, int m, int n, void *a, int lda, int *ipiv, int *info);
void wick_lapack_getrs(wick_dtype dtype, char trans, int n, int nrhs, void *a, int lda, int *ipiv,
                       void *b, int ldb, int *info);
void wick_lapack_getri(wick_dtype dtype, int n, void *a, int lda, int *ipiv, void *work, int lwork,
                       int *info);
void wick_lapack_potrf(wick_dtype dtype, char uplo, int n, void *a, int lda, int *info);
void wick_lapack_potri(wick_dtype dtype, char uplo, int n, void *a, int lda, int *info);
void wick_lapack_potrs(wick_dtype dtype, char uplo, int n, int nrhs, void *a, int lda, void *b,
                       int ldb, int *info);
void wick_lapack_pstrf(wick_dtype dtype, char uplo, int n, void *a, int lda, int *piv, int *rank,
                       double tol, void *work, int *info);
void wick_lapack_geqrf(wick_dtype dtype, int m, int n, void *a, int lda, void *tau, void *work,
                       int lwork, int *info);
void wick_lapack_orgqr(wick_dtype dtype, int m, int n, int k, void *a, int lda, void *tau,
                       void *work, int lwork, int *info);
void wick_lapack_ormqr(wick_dtype dtype, char side, char trans, int m, int n, int k, void *a,
                       int lda, void *tau, void *c, int ldc, void *work, int lwork, int *info);

WICK_END_DECLARATIONS

#endif
