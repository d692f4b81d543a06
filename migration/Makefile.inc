# One wick-run is for the installed library, and one for the library in the build tree.
if SHARED
bin_SCRIPTS = migration/wick-run
noinst_SCRIPTS = wick-run
pkglib_LTLIBRARIES = wick-census.la
endif
CLEANFILES += $(bin_SCRIPTS) $(noinst_SCRIPTS)
EXTRA_DIST += migration/wick-run.in

write_wick_run = $(MKDIR_P) migration && \
	sed -e "s|@library[@]|$$directory/libTH.so.0|" -e 's|@version[@]|$(VERSION)|' \
	-e "s|@census[@]|$$census/wick-census.so|" \
	$(srcdir)/migration/wick-run.in >$@.tmp && chmod +x $@.tmp && mv $@.tmp $@

migration/wick-run: migration/wick-run.in Makefile
	$(AM_V_GEN)directory='$(libdir)' census='$(pkglibdir)' && $(write_wick_run)

wick-run: migration/wick-run.in Makefile
	$(AM_V_GEN)directory='$(abs_builddir)/.libs' census='$(abs_builddir)/.libs' && \
	    $(write_wick_run)

wickinclude_HEADERS += migration/include/wick/bridge.h migration/include/wick/th.h
BRIDGE_INCLUDES = $(WICK_INCLUDES) -I$(srcdir)/migration/include -Igenerated/include \
	-I$(srcdir)/generated/include $(TH_INCLUDES)

wick_census_la_SOURCES = generated/th-census.c migration/census/census.c migration/census/census.h
wick_census_la_CPPFLAGS = $(WICK_CPPFLAGS) -I$(srcdir)/migration/census $(TH_INCLUDES)
wick_census_la_CFLAGS = $(AM_CFLAGS) -fno-var-tracking
wick_census_la_LIBADD = -ldl
wick_census_la_LDFLAGS = -module -avoid-version -shared -no-undefined
if CUDA
wickinclude_HEADERS += migration/include/wick/thc.h
wick_census_la_SOURCES += generated/thc-census.c
wick_census_la_CPPFLAGS += $(THC_INCLUDES)
endif

dist_man_MANS = migration/wick-run.1
dist_pkgdata_DATA = migration/patches/macros.h migration/patches/temporaries.cocci

if MIGRATE
bin_PROGRAMS = wick-migrate
dist_man_MANS += migration/wick-migrate.1
TOOL_CPPFLAGS = $(WICK_CPPFLAGS) -I$(srcdir)/migration/tool $(MIGRATE_CFLAGS)
noinst_LTLIBRARIES += migration/librewriter.la
migration_librewriter_la_CPPFLAGS = $(TOOL_CPPFLAGS)
migration_librewriter_la_LDFLAGS = -static
migration_librewriter_la_SOURCES = \
	generated/migration-rules.c \
	migration/tool/effects.c \
	migration/tool/effects.h \
	migration/tool/includes.c \
	migration/tool/names.c \
	migration/tool/names.h \
	migration/tool/rewrite.c \
	migration/tool/rewrite.h \
	migration/tool/rules.h \
	migration/tool/sites.c \
	migration/tool/sites.h \
	migration/tool/source.c \
	migration/tool/source.h
wick_migrate_CPPFLAGS = $(TOOL_CPPFLAGS)
wick_migrate_LDFLAGS =
wick_migrate_LDADD = migration/librewriter.la $(MIGRATE_LIBS)
wick_migrate_SOURCES = \
	migration/tool/choose.c \
	migration/tool/commands.h \
	migration/tool/files.c \
	migration/tool/files.h \
	migration/tool/imports.c \
	migration/tool/main.c \
	migration/tool/scan.c
endif
