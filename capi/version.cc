#include <scantoken/scantoken.h>

static_assert(STK_VERSION_NUMBER == SCANTOKEN_VERSION_MAJOR * 1000000 +
                                        SCANTOKEN_VERSION_MINOR * 1000 + SCANTOKEN_VERSION_PATCH,
              "the header and the build disagree on the version");

uint32_t stk_version_number() { return STK_VERSION_NUMBER; }

const char* stk_version() { return SCANTOKEN_VERSION; }
