/* The computing functions, for one type. */

static void OWN(elementwise)(void) {
    SAME(add, o.out, o.a, N(2));
    SAME(sub, o.out, o.a, N(2));
    SAME(mul, o.out, o.a, N(2));
    SAME(div, o.out, o.a, N(2));
    SAME(fmod, o.out, o.a, N(2));
    SAME(remainder, o.out, o.a, N(2));
    SAME(lshift, o.out, o.a, N(2));
    SAME(rshift, o.out, o.a, N(2));
    SAME(cmaxValue, o.out, o.a, N(2));
    SAME(cminValue, o.out, o.a, N(2));
    SAME(add_scaled, o.out, o.a, N(2), N(3));
    SAME(sub_scaled, o.out, o.a, N(1), N(1));
    SAME(cmul, o.out, o.a, o.b);
    SAME(cdiv, o.out, o.a, o.b);
    SAME(cfmod, o.out, o.a, o.b);
    SAME(cremainder, o.out, o.a, o.b);
    SAME(cmax, o.out, o.a, o.b);
    SAME(cmin, o.out, o.a, o.b);
    SAME(cpow, o.out, o.a, o.unit);
    SAME(clshift, o.out, o.a, o.unit);
    SAME(crshift, o.out, o.a, o.unit);
    SAME(cadd, o.out, o.a, N(2), o.b);
    SAME(csub, o.out, o.a, N(2), o.b);
    SAME(addcmul, o.out, o.a, N(2), o.b, o.c);
    SAME(addcdiv, o.out, o.a, N(2), o.b, o.c);
#define COMPARISONS(how) \
    SAME(how##Value, o.flags, o.a, N(3)); \
    SAME(how##ValueT, o.out, o.a, N(3)); \
    SAME(how##Tensor, o.flags, o.a, o.b); \
    SAME(how##TensorT, o.out, o.a, o.b)
    COMPARISONS(lt);
    COMPARISONS(le);
    COMPARISONS(gt);
    COMPARISONS(ge);
    COMPARISONS(eq);
    COMPARISONS(ne);
    SAME(clamp, o.out, o.a, N(2), N(5));
    SAME(sign, o.out, o.unit);
    SAME(cross, o.out, o.a, o.b, 1);
#if defined(THC_REAL_IS_BYTE) || defined(THC_REAL_IS_CHAR)
    COMPARED(abs, 0, HOST(set)(o.out, o.a), THCTensor_(abs)(state, o.out, o.a));
#else
    SAME(abs, o.out, o.a);
    SAME(neg, o.out, o.a);
#endif
#if INEXACT
    SAME(cinv, o.out, o.unit);
    SAME(sqrt, o.out, o.unit);
    SAME(rsqrt, o.out, o.unit);
    SAME(exp, o.out, o.unit);
    SAME(log, o.out, o.unit);
    SAME(log1p, o.out, o.unit);
    SAME(lgamma, o.out, o.unit);
    SAME(expm1, o.out, o.unit);
    SAME(log2, o.out, o.unit);
    SAME(log10, o.out, o.unit);
    SAME(erf, o.out, o.unit);
    SAME(erfc, o.out, o.unit);
    SAME(erfinv, o.out, o.unit);
    SAME(digamma, o.out, o.unit);
    SAME(trigamma, o.out, o.unit);
    SAME(polygamma, o.out, 2, o.a);
    SAME(sigmoid, o.out, o.unit);
    SAME(sin, o.out, o.unit);
    SAME(cos, o.out, o.unit);
    SAME(tan, o.out, o.unit);
    SAME(asin, o.out, o.unit);
    SAME(acos, o.out, o.unit);
    SAME(atan, o.out, o.unit);
    SAME(sinh, o.out, o.unit);
    SAME(cosh, o.out, o.unit);
    SAME(tanh, o.out, o.unit);
    SAME(ceil, o.out, o.unit);
    SAME(floor, o.out, o.unit);
    SAME(round, o.out, o.unit);
    SAME(trunc, o.out, o.unit);
    SAME(frac, o.out, o.unit);
    SAME(pow, o.out, o.a, N(1.5));
    SAME(tpow, o.out, N(1.5), o.a);
    SAME(atan2, o.out, o.a, o.b);
    SAME(lerp, o.out, o.a, o.b, N(0.25));
#undef BITWISE
#define BITWISE(name, ...) \
    ASSERT_RAISES(PLAIN_ERROR, ON_DEVICE(THCTensor_(name)(state, __VA_ARGS__)))
#else
#undef BITWISE
#define BITWISE SAME
#endif
    BITWISE(bitand, o.out, o.a, N(6));
    BITWISE(bitor, o.out, o.a, N(6));
    BITWISE(bitxor, o.out, o.a, N(6));
    BITWISE(cbitand, o.out, o.a, o.b);
    BITWISE(cbitor, o.out, o.a, o.b);
    BITWISE(cbitxor, o.out, o.a, o.b);
}

static void OWN(reductions)(void) {
    SAME_NUMBER(equal, o.a, o.a);
    SAME_NUMBER(equal, o.a, o.b);
    SAME_NUMBER(dot, o.a, o.b);
    SAME_NUMBER(numel, o.a);
    SAME_NUMBER(sumall, o.a);
    SAME_NUMBER(prodall, o.a);
    SAME_NUMBER(trace, o.a);
    SAME_ELEMENT(minall, o.a);
    SAME_ELEMENT(maxall, o.a);
    SAME_ELEMENT(medianall, o.a);
    SAME(sum, o.out, o.b, 1, 0);
    SAME(prod, o.out, o.b, 1, 0);
    SAME(cumsum, o.out, o.b, 1);
    SAME(cumprod, o.out, o.b, 1);
    SAME_FROM_ONE(max, o.out, o.indices, o.b, 0, 1);
    SAME_FROM_ONE(min, o.out, o.indices, o.b, 0, 1);
    SAME_FROM_ONE(median, o.out, o.indices, o.b, 0, 1);
    SAME_FROM_ONE(mode, o.out, o.indices, o.b, 0, 1);
    SAME_FROM_ONE(sort, o.out, o.indices, o.b, 0, 1);
    SAME_FROM_ONE(topk, o.out, o.indices, o.batch, 2, 1, 1, 1);
    COMPARED(sortKeyValueInplace, 0,
             (HOST(sort)(o.a, o.indices, o.a, 1, 1),
              THLongTensor_add(o.indices, o.indices, TH_INDEX_BASE),
              THLongTensor_gather(o.indices, o.grid, 1, o.indices)),
             (THCudaLongTensor_set(state, o.indices, o.grid),
              THCTensor_(sortKeyValueInplace)(state, o.a, o.indices, 1, 1)));
#ifdef THC_REAL_IS_BYTE
    SAME_NUMBER(logicalall, o.mask);
    SAME_NUMBER(logicalany, o.mask);
#endif
#if INEXACT
    SAME_NUMBER(meanall, o.a);
    SAME_NUMBER(varall, o.a, 0);
    SAME_NUMBER(stdall, o.a, 1);
    SAME_NUMBER(normall, o.a, N(3));
    SAME_NUMBER(dist, o.a, o.b, N(2));
    SAME(mean, o.out, o.a, 0, 1);
    SAME(var, o.out, o.a, 1, 1, 0);
    SAME(std, o.out, o.a, 1, 0, 1);
    SAME(norm, o.out, o.a, N(1), 0, 0);
    SAME(renorm, o.out, o.a, N(2), 0, N(6));
#else
    COMPARED(meanall, 0, OWN(host).value = trunc((double)HOST(sumall)(o.a) / 9),
             OWN(device).value = (double)THCTensor_(meanall)(state, o.a));
    COMPARED(mean, 0, (HOST(sum)(o.out, o.a, 1, 0), HOST(div)(o.out, o.out, 3)),
             THCTensor_(mean)(state, o.out, o.a, 1, 0));
    ASSERT_RAISES(PLAIN_ERROR, ON_DEVICE(THCTensor_(dist)(state, o.a, o.b, N(2))));
#endif
}

static void OWN(creation)(void) {
    SAME(fill, o.b, N(5));
    SAME(zero, o.b);
    SAME(zeros, o.out, o.size);
    SAME(ones, o.out, o.size);
    SAME(zerosLike, o.out, o.batch);
    SAME(onesLike, o.out, o.batch);
    SAME(diag, o.out, o.b, 1);
    SAME(tril, o.out, o.b, 1);
    SAME(triu, o.out, o.b, 1);
    SAME(range, o.out, 2, 8, 3);
    SAME(arange, o.out, 2, 8, 3);
    SAME(eye, o.out, 2, 3);
    SAME(reshape, o.out, o.b, o.size);
    SAME(cat, o.out, o.a, o.vector, 1);
    SAME(catArray, o.out, (__typeof__(o.a)[]){o.a, o.other, o.b}, 3, 0);
#if INEXACT
    SAME(linspace, o.out, N(1), N(2), 5);
    SAME(logspace, o.out, N(0), N(2), 5);
#endif
}

static void OWN(indexing)(void) {
#define BOTH_WAYS(name, suffix, which, ...) \
    COMPARED(name, 0, __auto_type selector = o.which; \
             HOST(name)(__VA_ARGS__), __auto_type selector = o.which; \
             THCTensor_(name)(state, __VA_ARGS__)); \
    COMPARED(name##suffix, 0, __auto_type selector = o.which; \
             HOST(name)(__VA_ARGS__), __auto_type selector = o.host_##which; \
             THCTensor_(name##suffix)(state, __VA_ARGS__))
    BOTH_WAYS(indexSelect, _long, rows, o.out, o.b, 1, selector);
    BOTH_WAYS(indexCopy, _long, rows, o.a, 1, selector, o.b);
    BOTH_WAYS(indexAdd, _long, rows, o.a, 0, selector, o.b);
    BOTH_WAYS(indexFill, _long, rows, o.batch, 1, selector, N(9));
    BOTH_WAYS(maskedFill, Byte, mask, o.b, selector, N(9));
    BOTH_WAYS(maskedCopy, Byte, mask, o.b, selector, o.batch);
    BOTH_WAYS(maskedSelect, Byte, mask, o.out, o.b, selector);
    SAME(gather, o.a, o.b, 1, o.grid);
    SAME(scatter, o.a, 1, o.grid, o.b);
    SAME(scatterAdd, o.a, 0, o.grid, o.b);
    SAME(take, o.out, o.b, o.grid);
    SAME(put, o.b, o.grid, o.a, 1);
    SAME(scatterFill, o.a, 1, o.grid, N(9));
    SAME_FROM_ONE(nonzero, o.indices, o.unit);

    /* batch[:, rows, rows], with rows = 2, 0, 1 */
    __auto_type d = OWN(device);
    THCudaLongTensor_sub(state, d.rows, d.rows, TH_INDEX_BASE);
    THCudaLongTensor_resize1d(state, d.indices, 6);
    THCTensor_(calculateAdvancedIndexingOffsets)(state, d.indices, d.batch, 100,
                                                 (THCudaLongTensor *[]){NULL, d.rows, d.rows});
    THCudaTensor *offsets = THCudaTensor_newWithSize1d(state, 6);
    THCudaTensor_copyCudaLong(state, offsets, d.indices);
    ASSERT_FLOATS(offsets, 108, 100, 104, 117, 109, 113);
}

static void OWN(linear_algebra)(void) {
    SAME(addmv, o.out, N(2), o.vector, N(1), o.b, o.vector);
    SAME(addr, o.out, N(1), o.a, N(2), o.vector, o.vector);
    SAME(addmm, o.out, N(2), o.c, N(1), o.a, o.b);
    SAME(addbmm, o.out, N(2), o.c, N(1), o.batch, o.batch);
    SAME(baddbmm, o.out, N(2), o.batch, N(1), o.batch, o.batch);
#if INEXACT
    COMPARED(btrisolve, 0,
             (HOST(btrifact)(o.other, o.pivots, NULL, 1, o.batch),
              HOST(btrisolve)(o.out, o.batch, o.other, o.pivots)),
             (THCTensor_(btrifact)(state, o.other, o.pivots, NULL, 1, o.batch),
              THCTensor_(btrisolve)(state, o.out, o.batch, o.other, o.pivots)));
    /* Without pivoting the factors are others, but the solution is the same. */
    COMPARED(btrifact, 0, HOST(btrifact)(o.out, o.pivots, NULL, 1, o.batch);
             HOST(btrisolve)(o.out, o.batch, o.out, o.pivots);
             THIntTensor_zero(o.pivots),
             THCTensor_(btrifact)(state, o.out, o.pivots, NULL, 0, o.batch);
             THCTensor_(btrisolve)(state, o.out, o.batch, o.out, o.pivots);
             THCudaIntTensor_zero(state, o.pivots));
#else
    ASSERT_RAISES(PLAIN_ERROR,
                  ON_DEVICE(THCTensor_(btrifact)(state, o.out, o.pivots, NULL, 1, o.batch)));
    ON_DEVICE(THCudaIntTensor_resize2d(state, o.pivots, 2, 3));
    ASSERT_RAISES(PLAIN_ERROR,
                  ON_DEVICE(THCTensor_(btrisolve)(state, o.out, o.batch, o.batch, o.pivots)));
#endif
#if INEXACT && !defined(THC_REAL_IS_HALF)
    SAME(gesv, o.out, o.other, o.a, o.spd);
    SAME(gels, o.out, o.other, o.a, o.spd);
    SAME(getri, o.out, o.spd);
    SAME(potrf, o.out, o.spd, "L");
    SAME(potri, o.out, o.spd, "U");
    SAME(potrs, o.out, o.a, o.spd, "U");
    SAME(qr, o.out, o.other, o.spd);
    SAME(geev, o.out, o.other, o.spd, "N");
    SAME(gesvd, o.out, o.other, o.third, o.a, "N");
    /* The sign of a vector is open, and what is left of the input is debris. */
    COMPARED(syev, 0, HOST(syev)(o.out, o.other, o.spd, "V", "U");
             HOST(abs)(o.other, o.other), THCTensor_(syev)(state, o.out, o.other, o.spd, "V", "U");
             THCTensor_(abs)(state, o.other, o.other));
    COMPARED(gesvd2, 0, HOST(gesvd2)(o.out, o.other, o.third, HOST(new)(), o.a, "N"),
             THCTensor_(gesvd2)(state, o.out, o.other, o.third, THCTensor_(new)(state), o.a, "N"));
#endif
#ifdef THC_REAL_IS_FLOAT
    COMPARED(conv2Dmv, 0, HOST(transpose)(o.hyper, NULL, 0, 1);
             HOST(conv2Dmv)(o.out, 0, 1, o.batch, o.hyper, 1, 2, "F", "C"),
             THCTensor_(transpose)(state, o.hyper, NULL, 0, 1);
             THCTensor_(conv2Dmv)(state, o.out, 0, o.batch, o.hyper, 1, 2, "fc"));
    COMPARED(conv2Dmm, 0, HOST(conv2Dmm)(o.out, 0, 1, o.hyper, o.hyper, 1, 1, "V", "X"),
             THCTensor_(conv2Dmm)(state, o.out, 0, o.hyper, o.hyper, 1, 1, "vx"));
    SAME(conv2DRevger, o.out, 0, 2, o.batch, o.batch, 1, 1);
    SAME(conv2DRevgerm, o.out, 0, 2, o.hyper, o.hyper, 1, 1);
#endif
}

TYPED_TEST(math) {
    OWN(elementwise)();
    OWN(reductions)();
    OWN(creation)();
    OWN(indexing)();
    OWN(linear_algebra)();
}
END_TEST

TYPED_TEST(draws) {
    THCTensor *x = THCTensor_(newWithSize1d)(state, 4000);
    THCudaDoubleTensor *doubles = THCudaDoubleTensor_newWithSize1d(state, 4000);
    THCudaTensor *singles = THCudaTensor_newWithSize1d(state, 4000);
    THCudaDoubleTensor_fill(state, doubles, 0.25);
    THCudaTensor_fill(state, singles, 0.75F);
#define HAS_MEAN(mean, name, ...) \
    THCTensor_(name)(state, x, __VA_ARGS__); \
    ck_assert_double_eq_tol((double)THCTensor_(sumall)(state, x) / 4000, mean, 0.07)
    HAS_MEAN(0.5, bernoulli, 0.5);
    HAS_MEAN(0.25, bernoulli_DoubleTensor, doubles);
    HAS_MEAN(0.75, bernoulli_FloatTensor, singles);
    HAS_MEAN(1.25, geometric, 0.8);
#if INEXACT
    THCTensor *twos = THCTensor_(newClone)(state, x), *halves = THCTensor_(newClone)(state, x);
    THCTensor_(fill)(state, twos, TO_REAL(2));
    THCTensor_(fill)(state, halves, TO_REAL(0.5));
    HAS_MEAN(0.5, rand, THCTensor_(newSizeOf)(state, x));
    HAS_MEAN(0, randn, THCTensor_(newSizeOf)(state, x));
    HAS_MEAN(2, uniform, 1, 3);
    HAS_MEAN(3, normal, 3, 1);
    HAS_MEAN(exp(0.125), logNormal, 0, 0.5);
    HAS_MEAN(0.5, exponential, 2);
    HAS_MEAN(2, normal_means, twos, 1);
    HAS_MEAN(3, normal_stddevs, 3, halves);
    HAS_MEAN(2, normal_means_stddevs, twos, halves);
    ck_assert_double_eq_tol(THCTensor_(stdall)(state, x, 0), 0.5, 0.03);
    THCTensor_(cauchy)(state, x, 3, 1);
    ck_assert_double_eq_tol(FROM_REAL(THCTensor_(medianall)(state, x)), 3, 0.1);

    /* The weights are 3, 4 and 5. */
    OWN(prepare)();
    __auto_type d = OWN(device);
    THCTensor_(multinomial)(state, d.indices, d.vector, 4000, 1);
    ck_assert_double_eq_tol((double)THCudaLongTensor_sumall(state, d.indices) / 4000,
                            TH_INDEX_BASE + 14.0 / 12, 0.05);
    THCTensor_(multinomialAliasSetup)(state, d.vector, d.rows, d.out);
    THCTensor_(multinomialAliasDraw)(state, d.indices, d.rows, d.out);
    ck_assert_double_eq_tol((double)THCudaLongTensor_sumall(state, d.indices) / 4000,
                            TH_INDEX_BASE + 14.0 / 12, 0.05);
#endif
}
END_TEST
