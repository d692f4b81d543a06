# One wick-run is for the installed library, and one for the library in the build tree.
bin_SCRIPTS = migration/wick-run
noinst_SCRIPTS = wick-run
CLEANFILES += $(bin_SCRIPTS) $(noinst_SCRIPTS)
EXTRA_DIST += migration/wick-run.in

write_wick_run = $(MKDIR_P) migration && \
	sed -e "s|@library[@]|$$directory/libTH.so.0|" -e 's|@version[@]|$(VERSION)|' \
	$(srcdir)/migration/wick-run.in >$@.tmp && chmod +x $@.tmp && mv $@.tmp $@

migration/wick-run: migration/wick-run.in Makefile
	$(AM_V_GEN)directory='$(libdir)' && $(write_wick_run)

wick-run: migration/wick-run.in Makefile
	$(AM_V_GEN)directory='$(abs_builddir)/.libs' && $(write_wick_run)

TESTS += migration/test-wick-run.sh
EXTRA_DIST += migration/test-wick-run.sh
