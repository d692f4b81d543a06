// A C++ client whose error handlers throw.
#include <TH/TH.h>

#include <stdexcept>

static void throw_plain(const char *message, void *) {
    throw std::runtime_error(message);
}

static void throw_argument(int, const char *message, void *) {
    throw std::invalid_argument(message);
}

int main() {
    THSetErrorHandler(throw_plain, nullptr);
    THSetArgErrorHandler(throw_argument, nullptr);
    THFloatTensor *a = THFloatTensor_newWithSize2d(2, 3), *b = THFloatTensor_newWithSize1d(5);
    int caught = 0;
    try {
        THFloatTensor_copy(a, b);
    } catch (const std::runtime_error &) {
        caught++;
    }
    try {
        THFloatTensor_transpose(a, nullptr, 0, 7);
    } catch (const std::invalid_argument &) {
        caught++;
    }
    TH_TENSOR_APPLY(float, a, *a_data = 2;)
    TH_TENSOR_DIM_APPLY(float, a, 1, a_data[a_size - 1] = 0;)
    THFloatTensor *same = a, *again = a;
    TH_TENSOR_DIM_APPLY3(float, a, float, same, float, again, 1, *a_data = *same_data;)
    const bool right = caught == 2 && THFloatTensor_sumall(a) == 8;
    THFloatTensor_free(a);
    THFloatTensor_free(b);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
