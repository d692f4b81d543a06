// Reductions. A team, which is a warp or one thread, folds one part of one slice; if a slice has
// several parts, a second kernel joins them.
#include "walk.cuh"

namespace wk {
namespace reducing {

enum Fold { SUM, PRODUCT, COUNT, POWERS, EXTREME };

template <class A> struct Total {
    A value;
    int64_t position; // of an extreme
};

struct Terms {
    const double *center, *scale; // for each slice, or null
    double power;
    bool greatest, of_magnitude;
};

template <Fold fold, class A> __device__ Total<A> identity() {
    return {fold == PRODUCT ? A{1} : A{0}, -1};
}

// An extreme is the first NaN, or else the first of the best values.
template <Fold fold, class A> __device__ Total<A> join(Total<A> a, Total<A> b, bool greatest) {
    if constexpr (fold == EXTREME) {
        if (a.position < 0 || b.position < 0)
            return a.position < 0 ? b : a;
        const bool a_nan = a.value != a.value, b_nan = b.value != b.value;
        if (a_nan != b_nan)
            return a_nan ? a : b;
        if (a_nan || a.value == b.value)
            return a.position < b.position ? a : b;
        return (a.value > b.value) == greatest ? a : b;
    } else {
        return {fold == PRODUCT ? a.value * b.value : a.value + b.value, -1};
    }
}

template <Fold fold, int LANES, class A>
__device__ Total<A> join_team(Total<A> own, bool greatest) {
    for (int gap = LANES / 2; gap > 0; gap /= 2) {
        Total<A> other{__shfl_xor_sync(ALL_LANES, own.value, gap), -1};
        if constexpr (fold == EXTREME)
            other.position = __shfl_xor_sync(ALL_LANES, own.position, gap);
        own = join<fold>(own, other, greatest);
    }
    return own;
}

// Turns a slice's total into what the op writes.
struct Finish {
    Walk out, positions;
    const double *scale;
    double divisor, power;
    int64_t length;
    wick_op op;

    template <class A> __device__ void operator()(int64_t slice, Total<A> total) const {
        A value = total.value;
        if (op == WICK_OP_ALL || op == WICK_OP_ANY)
            value = op == WICK_OP_ALL ? value == static_cast<A>(length) : value != 0;
        if constexpr (is_floating<A>) {
            const double unit =
                scale && scale[slice] > 0 && scale[slice] < INFINITY ? scale[slice] : 1;
            value /= divisor;
            if (op == WICK_OP_VARIANCE)
                value = value * unit * unit;
            else if (op == WICK_OP_DEVIATION || op == WICK_OP_NORM)
                value = (power == 2 ? std::sqrt(value) : std::pow(value, 1 / power)) * unit;
        }
        store_as(out[slice], out.dtype, value);
        if (positions.data)
            at<int64_t>(positions[slice]) = total.position;
    }
};

template <Fold fold, class T, int LANES> struct FoldParts {
    using A = Accumulator<T>;
    Slices x, y;
    Parts parts;
    Terms terms;
    Finish finish;
    Total<A> *partial;

    // `second` is the other input's element, or the slice's center.
    __device__ A term(A first, A second, bool paired, double scale) const {
        if constexpr (fold == SUM || fold == PRODUCT) {
            return paired ? first * second : first;
        } else if constexpr (fold == COUNT) {
            return first != second;
        } else if constexpr (!is_floating<T>) {
            return fold == POWERS ? (first - second) * (first - second) : first;
        } else if constexpr (fold == EXTREME) {
            return terms.of_magnitude ? std::fabs(first - second) : first;
        } else {
            const double v =
                scale == 1 ? std::fabs(first - second) : std::fabs(first - second) / scale;
            return terms.power == 2 ? v * v : terms.power == 1 ? v : std::pow(v, terms.power);
        }
    }

    __device__ void operator()(int64_t team, int lane) const {
        constexpr int N = 16 / sizeof(T);
        const int64_t slice = team % x.count, part = team / x.count;
        const int64_t end = part * parts.length + parts.length < x.length
                                ? part * parts.length + parts.length
                                : x.length;
        const char *first = x.starts[slice], *second = y.starts.data ? y.starts[slice] : nullptr;
        const A center = terms.center ? static_cast<A>(terms.center[slice]) : 0;
        const double scale = terms.scale && terms.scale[slice] > 0 && terms.scale[slice] < INFINITY
                                 ? terms.scale[slice]
                                 : 1;
        Total<A> total = identity<fold, A>();
        int64_t done = part * parts.length;
        if (LANES > 1 && !second && x.along.rank == 1 && x.along.stride[0] == sizeof(T) &&
            holds_packs<T, N>(first)) {
            const int64_t packs = (end - done) / N;
#pragma unroll 4
            for (int64_t p = lane; p < packs; p += LANES) {
                const auto pack = at<Pack<T, N>>(first + (done + p * N) * int64_t{sizeof(T)});
                for (int i = 0; i < N; i++)
                    total = join<fold>(
                        total,
                        {term(cast<A>(pack.item[i]), center, false, scale), done + p * N + i},
                        terms.greatest);
            }
            done += packs * N;
        }
        for (int64_t i = done + lane; i < end; i += LANES) {
            const A other = second ? cast<A>(at<T>(second + y.along.offset(i))) : center;
            total = join<fold>(
                total,
                {term(cast<A>(at<T>(first + x.along.offset(i))), other, second != nullptr, scale),
                 i},
                terms.greatest);
        }
        total = join_team<fold, LANES>(total, terms.greatest);
        if (lane == 0 && partial)
            partial[slice * parts.count + part] = total;
        else if (lane == 0)
            finish(slice, total);
    }
};

template <Fold fold, class A>
wick_status join_parts(const Run &run, int64_t slices, int64_t parts, const Total<A> *partial,
                       bool greatest, const Finish &finish) {
    return for_each_team<WARP>(run, slices, [=] __device__(int64_t slice, int lane) {
        Total<A> total = identity<fold, A>();
        for (int64_t part = lane; part < parts; part += WARP)
            total = join<fold>(total, partial[slice * parts + part], greatest);
        total = join_team<fold, WARP>(total, greatest);
        if (lane == 0)
            finish(slice, total);
    });
}

struct Job {
    Run &run;
    Slices x, y;
};

template <Fold fold, class T, int LANES>
wick_status fold_with(Job &job, const Terms &terms, const Finish &finish) {
    FoldParts<fold, T, LANES> kernel{job.x, job.y, parts_of(job.x, LANES), terms, finish, nullptr};
    const int64_t slices = job.x.count, parts = kernel.parts.count;
    if (parts > 1)
        WK_TRY(job.run.allocate(&kernel.partial, slices * parts));
    WK_TRY(for_each_team<LANES>(job.run, slices * parts, kernel));
    return parts > 1
               ? join_parts<fold>(job.run, slices, parts, kernel.partial, terms.greatest, finish)
               : WICK_OK;
}

template <Fold fold, class T>
wick_status run_fold(Job &job, const Terms &terms, const Finish &finish) {
    return job.x.favour_threads() ? fold_with<fold, T, 1>(job, terms, finish)
                                  : fold_with<fold, T, WARP>(job, terms, finish);
}

// A first pass, which leaves a double for each slice.
template <Fold fold, class T>
wick_status prepare(Job &job, const Terms &terms, double divisor, const double **result) {
    double *values;
    WK_TRY(job.run.allocate(&values, job.x.count));
    Finish finish{};
    finish.out =
        Walk{reinterpret_cast<char *>(values), 1, WICK_F64, {job.x.count}, {sizeof(double)}};
    finish.divisor = divisor;
    finish.op = WICK_OP_SUM;
    *result = values;
    return run_fold<fold, T>(job, terms, finish);
}

// Norms, distances and spreads. Where the powers could leave a double's range, they are taken
// relative to the slice's largest term.
template <class T> wick_status measure(Job &job, const wick_call &call, Finish finish) {
    const bool spread = call.op == WICK_OP_VARIANCE || call.op == WICK_OP_DEVIATION;
    const double p = finish.power = spread ? 2 : wick_scalar_to_double(call.scalar[0]);
    Terms terms{nullptr, nullptr, p, p > 0, true};
    finish.op = p == 0 || p == 1 || std::isinf(p) ? WICK_OP_SUM : spread ? call.op : WICK_OP_NORM;
    if (spread) {
        WK_TRY((prepare<SUM, T>(job, Terms{}, static_cast<double>(job.x.length), &terms.center)));
        finish.divisor = static_cast<double>(wk_max(job.x.length - !(call.flags & WICK_BIASED), 0));
    }
    if (p == 0)
        return run_fold<COUNT, T>(job, terms, finish);
    if (std::isinf(p))
        return run_fold<EXTREME, T>(job, terms, finish);
    if (p != 1 && (p != 2 || std::is_same_v<T, double>)) {
        WK_TRY((prepare<EXTREME, T>(job, terms, 1, &finish.scale)));
        terms.scale = finish.scale;
    }
    return run_fold<POWERS, T>(job, terms, finish);
}

template <class T> wick_status reduce_as(Job &job, const wick_call &call, Finish finish) {
    switch (call.op) {
    case WICK_OP_MEAN:
        finish.divisor = static_cast<double>(job.x.length);
        [[fallthrough]];
    case WICK_OP_SUM:
    case WICK_OP_DOT:
        return run_fold<SUM, T>(job, Terms{}, finish);
    case WICK_OP_PROD:
        return run_fold<PRODUCT, T>(job, Terms{}, finish);
    case WICK_OP_COUNT_NONZERO:
    case WICK_OP_COUNT_UNEQUAL:
    case WICK_OP_ALL:
    case WICK_OP_ANY:
        return run_fold<COUNT, T>(job, Terms{}, finish);
    case WICK_OP_MAX:
    case WICK_OP_MIN:
        return run_fold<EXTREME, T>(job, Terms{nullptr, nullptr, 1, call.op == WICK_OP_MAX, false},
                                    finish);
    case WICK_OP_SQUARED_DISTANCE:
        return run_fold<POWERS, T>(job, Terms{nullptr, nullptr, 2, false, false}, finish);
    default:
        return measure<T>(job, call, finish);
    }
}

} // namespace reducing

wick_status reduce(Run &run, const wick_call &call, wick_dtype dtype) {
    const wick_op_info &info = *wick_op_describe(call.op);
    reducing::Job job{run, {}, {}};
    reducing::Finish finish{};
    WK_TRY(slices_of(&job.x, call.operand[info.outputs], call.dim));
    WK_TRY(slices_of(&job.y, info.operand_count - info.outputs == 2 ? call.operand[2] : nullptr,
                     call.dim));
    WK_TRY(walk_of(&finish.out, call.operand[0]));
    WK_TRY(walk_of(&finish.positions, info.outputs == 2 ? call.operand[1] : nullptr));
    finish.divisor = 1;
    finish.length = job.x.length;
    finish.op = call.op;
    WK_RETURN_BY_DTYPE(dtype, reducing::reduce_as<T>(job, call, finish))
}

} // namespace wk
