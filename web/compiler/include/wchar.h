#pragma once
#include_next <wchar.h>
#include <bits/wchar.h>

#undef WEOF
#define WEOF ((wint_t)-1)
