/* A view of fixed rank that a kernel indexes as t[i][j]. Like a pointer, a const one can be written
 * through. */
#ifndef THC_DEVICE_TENSOR_INC
#define THC_DEVICE_TENSOR_INC

#include "THCDeviceUtils.cuh"

#include <assert.h>

#define thc_static_assert(condition) static_assert(condition, #condition)

template <typename T> struct DefaultPtrTraits { typedef T *PtrType; };

template <typename T> struct RestrictPtrTraits { typedef T *__restrict__ PtrType; };

namespace detail {

/* What every partly or fully indexed tensor has: a position. */
template <typename Tensor> struct THCDevicePosition {
    typedef typename Tensor::DataType T;
    const Tensor &tensor;
    T *const at;

    THC_EVERYWHERE T *operator&() const {
        return at;
    }
    THC_EVERYWHERE T *data() const {
        return at;
    }
    template <typename U> THC_EVERYWHERE U *dataAs() const {
        return reinterpret_cast<U *>(at);
    }
    template <typename U> THC_EVERYWHERE U &as() const {
        return *dataAs<U>();
    }
    template <typename U> __device__ U ldgAs() const {
        return doLdg(dataAs<U>());
    }
    __device__ T ldg() const {
        return doLdg(at);
    }
};

/* SubDim dimensions are still to be indexed. */
template <typename Tensor, int SubDim, template <typename> class PtrTraits>
struct THCDeviceSubTensor : THCDevicePosition<Tensor> {
    THC_EVERYWHERE THCDeviceSubTensor<Tensor, SubDim - 1, PtrTraits>
    operator[](typename Tensor::IndexType index) const {
        return {{this->tensor, this->at + static_cast<ptrdiff_t>(index) *
                                              this->tensor.strides()[Tensor::NumDim - SubDim]}};
    }

    THC_EVERYWHERE auto view() const {
        return this->tensor.template view<SubDim>(this->at);
    }
};

/* An element. */
template <typename Tensor, template <typename> class PtrTraits>
struct THCDeviceSubTensor<Tensor, 0, PtrTraits> : THCDevicePosition<Tensor> {
    typedef typename Tensor::DataType T;

    THC_EVERYWHERE operator T &() const {
        return *this->at;
    }

    THC_EVERYWHERE const THCDeviceSubTensor &operator=(T value) const {
        *this->at = value;
        return *this;
    }

    THC_EVERYWHERE const THCDeviceSubTensor &operator=(const THCDeviceSubTensor &other) const {
        return *this = *other.at;
    }
};

} // namespace detail

template <typename T, int Dim, typename IndexT = int,
          template <typename> class PtrTraits = DefaultPtrTraits>
class THCDeviceTensor {
    static_assert(Dim > 0, "a tensor has at least one dimension");
    template <int Rank> using WithRank = THCDeviceTensor<T, Rank, IndexT, PtrTraits>;

  public:
    enum { NumDim = Dim };
    typedef T DataType;
    typedef IndexT IndexType;
    typedef typename PtrTraits<T>::PtrType DataPtrType;
    typedef THCDeviceTensor TensorType;

    /* Without strides, it is contiguous. */
    THC_EVERYWHERE THCDeviceTensor(T *at = nullptr, const IndexT *given_sizes = nullptr,
                                   const IndexT *given_strides = nullptr)
        : first(at) {
        for (int d = Dim - 1; d >= 0; d--) {
            size[d] = given_sizes ? given_sizes[d] : 0;
            stride[d] = given_strides  ? given_strides[d]
                        : d == Dim - 1 ? 1
                                       : size[d + 1] * stride[d + 1];
        }
    }

    THC_EVERYWHERE T *data() const {
        return first;
    }
    template <typename U> THC_EVERYWHERE U *dataAs() const {
        return reinterpret_cast<U *>(data());
    }
    THC_EVERYWHERE const IndexT *sizes() const {
        return size;
    }
    THC_EVERYWHERE const IndexT *strides() const {
        return stride;
    }
    THC_EVERYWHERE IndexT getSize(int dim) const {
        return size[dim];
    }
    THC_EVERYWHERE IndexT getStride(int dim) const {
        return stride[dim];
    }

    THC_EVERYWHERE detail::THCDeviceSubTensor<TensorType, Dim - 1, PtrTraits>
    operator[](IndexT index) const {
        return {{*this, first + static_cast<ptrdiff_t>(index) * stride[0]}};
    }

    THC_EVERYWHERE ptrdiff_t numElements() const {
        ptrdiff_t count = 1;
        for (IndexT length : size)
            count *= length;
        return count;
    }

    template <int Rank> THC_EVERYWHERE bool isSameSizeAndStride(const WithRank<Rank> &other) const {
        bool same = Rank == Dim;
        for (int d = 0; same && d < Dim; d++)
            same = size[d] == other.getSize(d) && stride[d] == other.getStride(d);
        return same;
    }

    THC_EVERYWHERE bool isContiguous() const {
        IndexT step;
        return runs_on(0, Dim, &step) && step == 1;
    }

    /* Whether the next dimension fills this one's step. The last always counts. */
    THC_EVERYWHERE bool isContiguousDim(int dim) const {
        return dim == Dim - 1 || stride[dim] == size[dim + 1] * stride[dim + 1];
    }

    /* Whether a dimension has elements, and fits within a step of the one before. */
    THC_EVERYWHERE bool isConsistentlySized(int dim) const {
        return size[dim] > 0 && stride[dim] > 0 &&
               (dim == 0 || stride[dim - 1] >= size[dim] * stride[dim]);
    }

    THC_EVERYWHERE bool isConsistentlySized() const {
        bool all = true;
        for (int d = 0; d < Dim; d++)
            all = all && isConsistentlySized(d);
        return all;
    }

    template <typename U> THC_EVERYWHERE THCDeviceTensor<U, Dim, IndexT, PtrTraits> cast() const {
        static_assert(sizeof(U) == sizeof(T), "the elements must keep their size");
        return {dataAs<U>(), size, stride};
    }

    THC_EVERYWHERE THCDeviceTensor transpose(int a, int b) const {
        THCDeviceTensor turned = *this;
        turned.size[a] = size[b], turned.stride[a] = stride[b];
        turned.size[b] = size[a], turned.stride[b] = stride[a];
        return turned;
    }

    /* The last dimensions, from some element on. */
    template <int Rank> THC_EVERYWHERE WithRank<Rank> view(T *at) const {
        return {at, size + Dim - Rank, stride + Dim - Rank};
    }
    template <int Rank> THC_EVERYWHERE WithRank<Rank> view() const {
        return view<Rank>(first);
    }

    /* These add sizes of 1 in front or behind. */
    template <int Rank> THC_EVERYWHERE WithRank<Rank> upcastOuter() const {
        return padded<Rank>(Rank - Dim);
    }
    template <int Rank> THC_EVERYWHERE WithRank<Rank> upcastInner() const {
        return padded<Rank>(0);
    }

    /* These join the first or the last dimensions, which must run on. */
    template <int Rank> THC_EVERYWHERE WithRank<Rank> downcastOuter() const {
        return joined<Rank>(0);
    }
    template <int Rank> THC_EVERYWHERE WithRank<Rank> downcastInner() const {
        return joined<Rank>(Rank - 1);
    }

    void zero(cudaStream_t stream = nullptr) const {
        THAssertMsg(isContiguous(), "only a contiguous THCDeviceTensor can be zeroed");
        THCudaCheck(cudaMemsetAsync(data(), 0, numElements() * sizeof(T), stream));
    }

  private:
    DataPtrType first;
    IndexT stride[Dim], size[Dim];

    THC_EVERYWHERE bool runs_on(int begin, int end, IndexT *step) const {
        IndexT count = 1;
        *step = 1;
        for (int d = end - 1; d >= begin; count *= size[d--]) {
            if (size[d] != 1 && count == 1)
                *step = stride[d];
            if (size[d] != 1 && stride[d] != count * *step)
                return false;
        }
        return true;
    }

    template <int Rank> THC_EVERYWHERE WithRank<Rank> padded(int before) const {
        static_assert(Rank >= Dim, "an upcast adds dimensions");
        IndexT new_size[Rank], new_stride[Rank];
        for (int d = 0, from = -before; d < Rank; d++, from++) {
            new_size[d] = from >= 0 && from < Dim ? size[from] : 1;
            new_stride[d] = from < 0 ? size[0] * stride[0] : from < Dim ? stride[from] : 1;
        }
        return {first, new_size, new_stride};
    }

    template <int Rank> THC_EVERYWHERE WithRank<Rank> joined(int at) const {
        static_assert(Rank <= Dim, "a downcast removes dimensions");
        IndexT new_size[Rank], new_stride[Rank];
        for (int d = 0; d < Rank; d++) {
            new_size[d] = size[d < at ? d : d + Dim - Rank];
            new_stride[d] = stride[d < at ? d : d + Dim - Rank];
        }
        for (int d = at; d < at + Dim - Rank; d++)
            new_size[at] *= size[d];
        if (!runs_on(at, at + Dim - Rank + 1, &new_stride[at])) {
#ifdef __CUDA_ARCH__
            __trap();
#else
            THError("cannot join dimensions that have gaps between them");
#endif
        }
        return {first, new_size, new_stride};
    }
};

#endif
