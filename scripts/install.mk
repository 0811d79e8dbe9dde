# The Makefile's install, uninstall and deb targets.
#
# No installed file holds PREFIX, so the tree can be moved. In return its layout is fixed: the
# command, the library, callprof.pc and the CMake package find one another by relative paths.

PREFIX ?= /usr/local
LDCONFIG ?= /sbin/ldconfig
DEB_FOLDER ?= $(BUILD)

FILLED := $(addprefix $(BUILD)/packaging/,callprof.pc callprof-config-version.cmake)
MAN_PAGE := $(BUILD)/packaging/callprof.1

# Each entry is FILE:PLACE, with the place under PREFIX.
INSTALLED_PROGRAMS := \
	$(BUILD)/callprof:bin/callprof \
	scripts/callprof-wandb:bin/callprof-wandb \
	$(BUILD)/callprof-exit:libexec/callprof-exit
INSTALLED_DATA := \
	$(BUILD)/libcallprof.so:lib/libcallprof.so \
	$(foreach file,$(GCC_FILES),$(file):lib/callprof/$(notdir $(file))) \
	preload/include/callprof.h:include/callprof.h \
	$(BUILD)/packaging/callprof.pc:lib/pkgconfig/callprof.pc \
	scripts/packaging/callprof-config.cmake:lib/cmake/callprof/callprof-config.cmake \
	$(BUILD)/packaging/callprof-config-version.cmake:lib/cmake/callprof/callprof-config-version.cmake \
	scripts/packaging/completion.bash:share/bash-completion/completions/callprof \
	$(MAN_PAGE):share/man/man1/callprof.1 \
	$(foreach page,README.md $(wildcard docs/*.*),$(page):share/doc/callprof/$(page))
# The other folders, such as bin, are shared with other software, and stay.
OWN_FOLDERS := lib/callprof lib/cmake/callprof share/doc/callprof/docs share/doc/callprof

.PHONY: install uninstall deb

# Made with the rest, so that `sudo make install` leaves no file of root's in the build folder.
all: $(FILLED) $(MAN_PAGE)

$(FILLED): $(BUILD)/packaging/%: scripts/packaging/%.in Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

$(MAN_PAGE): docs/commands.md scripts/packaging/man-page.awk Makefile
	@mkdir -p $(@D)
	awk -v version=$(VERSION) -f scripts/packaging/man-page.awk $< >$@

# Passed in the environment, where a path needs no quoting. sh and zsh leave PREFIX=~/x unexpanded.
install uninstall: export root := \
	$(DESTDIR)$(if $(filter ~/%,$(firstword $(PREFIX))),$(subst ~/,$(HOME)/,$(PREFIX)),$(PREFIX))

install_each = for entry in $(2); do \
	install -v -D -m $(1) "$${entry%:*}" "$$root/$${entry\#\#*:}" || exit; done

# The loader finds a library in /usr/local/lib by its bare name only through its cache.
refresh_loader_cache = $(if $(DESTDIR),,if [ -w /etc/ld.so.cache ]; then $(LDCONFIG); fi)

install: all
	@$(call install_each,755,$(INSTALLED_PROGRAMS))
	@$(call install_each,644,$(INSTALLED_DATA))
	@$(refresh_loader_cache)

uninstall:
	@for entry in $(INSTALLED_PROGRAMS) $(INSTALLED_DATA); do \
		rm -v -f "$$root/$${entry##*:}" || exit; done
	@for folder in $(OWN_FOLDERS); do \
		[ ! -d "$$root/$$folder" ] || rmdir --ignore-fail-on-non-empty "$$root/$$folder" || exit; done
	@$(refresh_loader_cache)

deb: all
	@MAKE="$(MAKE)" scripts/packaging/build-deb $(VERSION) "$(DEB_FOLDER)"
