// What the simulator's parts share.
#pragma once

#include "simulated_device.h"

#include <initializer_list>
#include <mutex>

namespace simulator {

constexpr int DEVICES = 2, HOST = -1;
constexpr size_t ARENA = size_t{8} << 30; // each device's memory

// Every entry point holds it.
extern std::recursive_mutex machine;
#define EXCLUSIVELY const std::lock_guard lock(simulator::machine)

extern thread_local int current_device;

// Keeps the error for cudaGetLastError, and returns it.
cudaError_t fail(cudaError_t error);

// For what is undefined on a GPU. It aborts.
[[noreturn]] void fault(const char *message);

// Device memory can be touched only once it is opened. It closes when the last of these goes.
struct DeviceAccess {
    DeviceAccess();
    ~DeviceAccess();
};
void open_memory(const void *address, size_t bytes);
void open_all_memory();

// A device's ordinal, or HOST.
int owner_of(const void *address);

// Whether the bytes lie within one live allocation.
bool is_allocated(const void *address, size_t bytes);

// Whether the host and every device can all touch it: pinned or managed memory.
bool is_common(const void *address);
bool release_common(void *block, cudaMemoryType type);

bool has_peer_access(int from, int to);

// Faults unless each address is null or within the current device's reach.
void require_on_device(std::initializer_list<const void *> addresses);

int device_of(cudaStream_t stream);

// The work runs as late as it can: when the host waits for it, or for something that follows it.
void defer(cudaStream_t stream, std::function<void()> work);
void drain(int device);

// What a handle of cuBLAS or cuSOLVER holds.
struct LibraryHandle {
    int device = current_device;
    cudaStream_t stream = nullptr;

    // Faults unless the handle and its stream are the current device's.
    void require_current() const;
    // Queues work that may touch any memory, given that the arrays are within reach.
    void queue(std::initializer_list<const void *> arrays, std::function<void()> work) const;
};

} // namespace simulator
