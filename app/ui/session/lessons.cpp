#include "ui/session/lessons.h"

namespace
{

const char *const newSource =
    R"(// Parameters bind by name: A is that matrix, out is the result,
// and rows, cols and n are the sizes of the result.
__global__ void twice(const float *A, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = 2 * A[i];
}
)";

} // namespace

const ga_lesson &newKernel()
{
    static const ga_kernel_spec spec = [] {
        ga_kernel_spec made = GA_KERNEL_SPEC_INIT;
        made.source = newSource;
        made.file_name = "kernel.cu";
        return made;
    }();
    static const ga_lesson lesson{"",    "",   "", "", "2 * A", {"A = single(randn(1024))"},
                                  &spec, false};
    return lesson;
}

RunRequest requestOf(const ga_lesson &lesson)
{
    RunRequest request;
    request.expression = lesson.expression;
    request.kernel = Kernel::of(*lesson.kernel);
    if (&lesson == &newKernel()) // it takes the user's own A, whatever its type
        request.dtype = GA_FLOAT32;
    return request;
}

const ga_lesson *lessonOf(const Kernel &kernel)
{
    if (!kernel.path.isEmpty())
        return nullptr;
    for (size_t i = 0; const ga_lesson *lesson = ga_lesson_at(i); i++) {
        if (kernel.fileName == lesson->kernel->file_name)
            return lesson;
    }
    return kernel.fileName == newKernel().kernel->file_name ? &newKernel() : nullptr;
}

bool hasLessonsSource(const Kernel &kernel)
{
    const ga_lesson *lesson = lessonOf(kernel);
    return lesson && kernel.source == lesson->kernel->source;
}

bool isLesson(const RunRequest &request)
{
    const ga_lesson *lesson = lessonOf(*request.kernel);
    return lesson && runAlike(request, requestOf(*lesson));
}

bool runAlike(const RunRequest &first, const RunRequest &second)
{
    return first.expression == second.expression && first.dtype == second.dtype &&
           first.kernel->runsLike(*second.kernel);
}
