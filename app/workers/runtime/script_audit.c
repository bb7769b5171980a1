/* Sending single runs of single lines to the client, which judges each as an expression. */
#include "core/matrix.h"
#include "expr/sampling.h"
#include "runtime/script.h"

enum { MOST_AUDITS = 2000 };
/* In operations on a cell, beyond which a line is audited only now and then, and then only in
 * its first and last run. The reference does about ten million a second on each core. */
#define DENSE_WORK 1e7
#define MOST_WORK 3e7
#define MOST_BYTES 1e9
#define PRODUCT_TERMS 100 /* that cost as much as one operation */

bool ga_wants_audit(void *self, int32_t line, int64_t run)
{
    const ga_script_device *device = self;
    const ga_auditing auditing = device->job->settings->script.auditing;
    if (!device->last_runs || run == 1 || run == device->last_runs[line])
        return device->last_runs;
    if (auditing == GA_THOROUGH_AUDIT && device->audits < MOST_AUDITS &&
        device->audited_work < DENSE_WORK)
        return true;
    return (run & (run - 1)) == 0 &&
           device->audited_work < (auditing == GA_THOROUGH_AUDIT ? MOST_WORK : DENSE_WORK);
}

static ga_status send_array(ga_script_device *device, ga_shape shape, const ga_block *block,
                            ga_error *error)
{
    ga_replies by_copy = *device->job->replies;
    ga_reply reply;
    by_copy.mappings = NULL;
    ga_status status = ga_reply_open(
        &by_copy, (ga_value_header){.number = device->values++, .shape = shape}, &reply, error);
    if (status == GA_OK)
        status = device->backend->move(device->context, GA_DOWNLOAD, reply.cells, block->data,
                                       (int64_t)ga_shape_bytes(shape), error);
    return ga_reply_close(&by_copy, &reply, status, error);
}

ga_status ga_send_audit(void *self, const ga_graph *graph, void *const *leaves, void *result,
                        ga_moment now, ga_error *error)
{
    ga_script_device *device = self;
    const ga_node *root = ga_graph_result(graph);
    double bytes = ga_shape_bytes(root->shape);
    double work = ga_graph_product_work(graph) / PRODUCT_TERMS;
    for (const ga_node *node = graph->nodes; node <= root; node++) {
        bytes += node->kind == GA_NODE_LEAF ? ga_shape_bytes(node->shape) : 0;
        work += (double)ga_shape_cells(node->shape);
    }
    if (device->audited_bytes + bytes > MOST_BYTES || graph->count > GA_MOST_SENT_NODES ||
        device->values + graph->leaf_count >= GA_MOST_SENT_VALUES)
        return GA_OK;
    device->audits++;
    device->audited_bytes += bytes;
    device->audited_work += work;
    GA_TRY(ga_reply_graph(device->job->replies, graph, now, error));
    for (const ga_node *node = graph->nodes; node <= root; node++)
        if (node->kind == GA_NODE_LEAF)
            GA_TRY(send_array(device, node->shape, leaves[node->leaf.index], error));
    return send_array(device, root->shape, result, error);
}
