/* Code that only moves cells needs to know no more of them than their size. */
#ifndef GA_RUNTIME_CELL_SIZES_H
#define GA_RUNTIME_CELL_SIZES_H

/* Calls the inline `function` with `size` as its last argument, and as a constant, which makes each
 * move one instruction. */
#define GA_WITH_CELL_SIZE(size, function, ...)                                                     \
    ((size) == 4   ? function(__VA_ARGS__, 4)                                                      \
     : (size) == 8 ? function(__VA_ARGS__, 8)                                                      \
     : (size) == 1 ? function(__VA_ARGS__, 1)                                                      \
     : (size) == 2 ? function(__VA_ARGS__, 2)                                                      \
                   : function(__VA_ARGS__, 16))

#endif
