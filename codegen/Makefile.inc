GENERATOR = \
	codegen/elements.py \
	codegen/generate.py \
	codegen/headers.py \
	codegen/table.py \
	codegen/wrappers.py \
	codegen/th.api

# The generator completes these, and adds the headers that it writes whole.
HEADER_TEMPLATES = \
	th/include/TH/TH.h \
	th/include/TH/THAllocator.h \
	th/include/TH/THAtomic.h \
	th/include/TH/THBlas.h \
	th/include/TH/THDiskFile.h \
	th/include/TH/THFile.h \
	th/include/TH/THFilePrivate.h \
	th/include/TH/THGeneral.h \
	th/include/TH/THHalf.h \
	th/include/TH/THLapack.h \
	th/include/TH/THLogAdd.h \
	th/include/TH/THMath.h \
	th/include/TH/THMemoryFile.h \
	th/include/TH/THRandom.h \
	th/include/TH/THSize.h \
	th/include/TH/THStorage.h \
	th/include/TH/THTensor.h \
	th/include/TH/THTensorApply.h \
	th/include/TH/THTensorDimApply.h \
	th/include/TH/THTensorMacros.h \
	th/include/TH/THVector.h \
	th/include/TH/generic/THStorage.h \
	th/include/TH/generic/THTensor.h \
	th/include/TH/vector/AVX.h \
	th/include/TH/vector/AVX2.h

thincludedir = $(includedir)/TH
thinclude_HEADERS = \
	generated/include/TH/TH.h \
	generated/include/TH/THAllocator.h \
	generated/include/TH/THAtomic.h \
	generated/include/TH/THBlas.h \
	generated/include/TH/THDiskFile.h \
	generated/include/TH/THFile.h \
	generated/include/TH/THFilePrivate.h \
	generated/include/TH/THGeneral.h \
	generated/include/TH/THGenerateAllTypes.h \
	generated/include/TH/THGenerateByteType.h \
	generated/include/TH/THGenerateCharType.h \
	generated/include/TH/THGenerateDoubleType.h \
	generated/include/TH/THGenerateFloatType.h \
	generated/include/TH/THGenerateFloatTypes.h \
	generated/include/TH/THGenerateHalfType.h \
	generated/include/TH/THGenerateIntType.h \
	generated/include/TH/THGenerateIntTypes.h \
	generated/include/TH/THGenerateLongType.h \
	generated/include/TH/THGenerateShortType.h \
	generated/include/TH/THHalf.h \
	generated/include/TH/THLapack.h \
	generated/include/TH/THLogAdd.h \
	generated/include/TH/THMath.h \
	generated/include/TH/THMemoryFile.h \
	generated/include/TH/THRandom.h \
	generated/include/TH/THSize.h \
	generated/include/TH/THStorage.h \
	generated/include/TH/THTensor.h \
	generated/include/TH/THTensorApply.h \
	generated/include/TH/THTensorDimApply.h \
	generated/include/TH/THTensorMacros.h \
	generated/include/TH/THVector.h
thgenericdir = $(thincludedir)/generic
thgeneric_HEADERS = \
	generated/include/TH/generic/THBlas.h \
	generated/include/TH/generic/THLapack.h \
	generated/include/TH/generic/THStorage.h \
	generated/include/TH/generic/THStorageCopy.h \
	generated/include/TH/generic/THTensor.h \
	generated/include/TH/generic/THTensorConv.h \
	generated/include/TH/generic/THTensorCopy.h \
	generated/include/TH/generic/THTensorLapack.h \
	generated/include/TH/generic/THTensorMath.h \
	generated/include/TH/generic/THTensorRandom.h \
	generated/include/TH/generic/THVector.h
thvectordir = $(thincludedir)/vector
thvector_HEADERS = \
	generated/include/TH/vector/AVX.h \
	generated/include/TH/vector/AVX2.h

GENERATED = generated/wrappers.c generated/libTH.map $(thinclude_HEADERS) $(thgeneric_HEADERS) \
	$(thvector_HEADERS)
BUILT_SOURCES = $(GENERATED)
EXTRA_DIST += $(GENERATOR) $(HEADER_TEMPLATES) generated/stamp generated/libTH.map
MAINTAINERCLEANFILES = $(GENERATED) generated/stamp

generated/stamp: $(GENERATOR) $(HEADER_TEMPLATES) $(HELPER_DECLARATIONS) $(wickinclude_HEADERS)
	$(AM_V_GEN)$(PYTHON) -B $(srcdir)/codegen/generate.py generated && touch $@

# The recipe does nothing, but its presence makes make look at the files' times again.
$(GENERATED): generated/stamp
	@:
