#!/bin/sh
# With CUDA's own libraries and no device to be seen, THCudaInit raises an error that says so.
CUDA_VISIBLE_DEVICES='' exec compat-tests/thc/without_device
