// <stdio.h> for answers. A kernel has printf and nothing else of it, and the compiler declares that itself.
#pragma once
