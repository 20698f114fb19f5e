/* Embeds support/. */
#include "assist/generate/support_files.h"

static const char generated_h[] = {
#embed "support/generated.h" suffix(, )
    0};
static const char platform_h[] = {
#embed "support/platform.h" suffix(, )
    0};
static const char support_c[] = {
#embed "support/support.c" suffix(, )
    0};
static const char suite_c[] = {
#embed "support/suite.c" suffix(, )
    0};
static const char protocol_h[] = {
#embed "support/protocol.h" suffix(, )
    0};
static const char server_c[] = {
#embed "support/server.c" suffix(, )
    0};
static const char server_checks_h[] = {
#embed "support/server_checks.h" suffix(, )
    0};
static const char server_host_h[] = {
#embed "support/server_host.h" suffix(, )
    0};
static const char server_worker_h[] = {
#embed "support/server_worker.h" suffix(, )
    0};
static const char server_firmware_h[] = {
#embed "support/server_firmware.h" suffix(, )
    0};

const struct support_file support_files[] = {{"generated.h", generated_h, true},
                                             {"platform.h", platform_h, true},
                                             {"support.c", support_c, true},
                                             {"suite.c", suite_c, true},
                                             {"protocol.h", protocol_h, false},
                                             {"server.c", server_c, false},
                                             {"server_checks.h", server_checks_h, false},
                                             {"server_host.h", server_host_h, false},
                                             {"server_worker.h", server_worker_h, false},
                                             {"server_firmware.h", server_firmware_h, false},
                                             {}};
