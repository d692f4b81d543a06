# Headers alone, apart from the others: their THCudaMalloc is not libTHC's.
pytorchdir = $(includedir)/wick-pytorch
pytorch_HEADERS = pytorch/include/wick-pytorch.h
pytorchthdir = $(pytorchdir)/TH
pytorchth_HEADERS = pytorch/include/TH/TH.h
pytorchthcdir = $(pytorchdir)/THC
pytorchthc_HEADERS = \
	pytorch/include/THC/THC.h \
	pytorch/include/THC/THCAtomics.cuh \
	pytorch/include/THC/THCDeviceUtils.cuh

TESTS += pytorch/test_extension.py
EXTRA_DIST += pytorch/extension.cpp pytorch/test_extension.py
