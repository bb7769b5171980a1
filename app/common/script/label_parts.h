/* Labels through indexing and assignment, where a graph does not show which rows and columns go
 * where. Indices that the device has computed are read back, but only along a side with labels. */
#ifndef GA_SCRIPT_LABEL_PARTS_H
#define GA_SCRIPT_LABEL_PARTS_H

#include "expr/labelling.h"
#include "script/machine.h"

/* One index or two, as selected and as written. `items` may be NULL. */
typedef struct ga_indexed {
    const ga_selection *picked;
    const ga_item *items;
    int count;
} ga_indexed;

/* Labels `gathered`, a new node with that part of `source`. */
void ga_label_gathered(ga_machine *m, ga_id gathered, ga_id source, ga_indexed part);
/* The labels that `old` will have, in its new shape, once `value` is assigned to the part. */
ga_sides ga_labels_after_assigning(ga_machine *m, ga_id old, ga_shape shape, ga_indexed part,
                                   ga_id value);

#endif
