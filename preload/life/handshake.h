// What the stubs of gcc's hooks after inlining are told.
#ifndef CALLPROF_HANDSHAKE_H
#define CALLPROF_HANDSHAKE_H

// Sends the stubs that have yet to run straight to the hooks that suit the settings.
void handshake_choose_hooks(void);

#endif
