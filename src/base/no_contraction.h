/* MSVC before 2022 fuses multiplications and additions under /fp:precise, and only this pragma
 * stops it. It must come before every function, so the build includes this file with /FI. */
#pragma once

#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#endif
