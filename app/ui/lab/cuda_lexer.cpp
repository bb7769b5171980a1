#include "ui/lab/cuda_lexer.h"

#include <Qsci/qsciabstractapis.h>
#include <Qsci/qsciscintilla.h>

namespace
{

enum WordSet { Keywords = 1, BuiltIns = 2, Types = 4 }; // as Scintilla's C++ lexer numbers them

const char *const qualifiers = "__global__ __device__ __host__ __shared__ __constant__ __managed__ "
                               "__restrict__ __forceinline__ __noinline__ __launch_bounds__ "
                               "__align__ constexpr static_assert";

const char *const builtIns =
    "threadIdx blockIdx blockDim gridDim warpSize __syncthreads __syncthreads_count "
    "__syncthreads_and __syncthreads_or __syncwarp __threadfence __threadfence_block "
    "__shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync __ballot_sync __any_sync "
    "__all_sync __activemask __reduce_add_sync __ldg __popc __clz __ffs __brev "
    "atomicAdd atomicSub atomicMin atomicMax atomicExch atomicCAS atomicAnd atomicOr atomicXor "
    "atomicInc atomicDec __expf __logf __sinf __cosf __powf __fdividef __fmaf_rn __saturatef "
    "__float_as_int __int_as_float sqrtf rsqrtf expf logf sinf cosf tanf tanhf powf fabsf fminf "
    "fmaxf fmaf floorf ceilf roundf sqrt rsqrt exp log sin cos tan tanh pow fabs fmin fmax fma "
    "floor ceil round min max abs isnan isinf make_float2 make_float4 make_double2 make_int2 "
    "make_int4 clock64 printf assert";

const char *const types = "dim3 float2 float3 float4 double2 double3 int2 int3 int4 uint2 uint3 "
                          "uint4 size_t int32_t uint32_t int64_t uint64_t uint8_t";

class CudaWords : public QsciAbstractAPIs
{
public:
    using QsciAbstractAPIs::QsciAbstractAPIs;

    // Enter takes a completion, so none is offered for a word that is whole, nor in prose.
    void updateAutoCompletionList(const QStringList &context, QStringList &list) override
    {
        static const QStringList words =
            QStringList{qualifiers, builtIns, types}.join(' ').split(' ');
        const QString start = context.isEmpty() ? QString() : context.last();
        if (start.isEmpty() || words.contains(start) || lexerKnows(start) || isInProse())
            return;
        for (const QString &word : words) {
            if (word.startsWith(start))
                list << word;
        }
    }

    QStringList callTips(const QStringList & /*context*/, int /*commas*/,
                         QsciScintilla::CallTipsStyle /*style*/, QList<int> & /*shifts*/) override
    {
        return {};
    }

private:
    bool lexerKnows(const QString &word) const
    {
        return QString(lexer()->keywords(Keywords)).split(' ').contains(word);
    }

    bool isInProse() const
    {
        QsciScintilla *editor = lexer()->editor();
        const long caret = editor->SendScintilla(QsciScintilla::SCI_GETCURRENTPOS);
        editor->recolor(0, static_cast<int>(caret)); // what was just typed has no style yet
        const long style = editor->SendScintilla(QsciScintilla::SCI_GETSTYLEAT, caret - 1);
        return style != QsciLexerCPP::Identifier && style != QsciLexerCPP::PreProcessor;
    }
};

} // namespace

CudaLexer::CudaLexer() : m_keywords(QByteArray(QsciLexerCPP::keywords(Keywords)) + ' ' + qualifiers)
{
    new CudaWords(this); // which registers itself
}

void CudaLexer::colour(QsciLexer &lexer, const CodeEditor::Inks &inks)
{
    const auto paint = [&lexer](const QColor &colour, std::initializer_list<int> styles) {
        for (const int style : styles)
            lexer.setColor(colour, style);
    };
    paint(inks.comment, {Comment, CommentLine, CommentDoc, CommentLineDoc, CommentDocKeyword,
                         CommentDocKeywordError, PreProcessorComment, PreProcessorCommentLineDoc});
    paint(inks.keyword, {Keyword, GlobalClass});
    paint(inks.builtIn, {KeywordSet2});
    paint(inks.number, {Number, PreProcessor});
    paint(inks.text, {DoubleQuotedString, SingleQuotedString, RawString, UnclosedString});
}

const char *CudaLexer::keywords(int set) const
{
    switch (set) {
    case Keywords:
        return m_keywords.constData();
    case BuiltIns:
        return builtIns;
    case Types:
        return types;
    default:
        return nullptr;
    }
}

// The lexer does not know the compiler's macros, and would grey out code that is compiled.
void CudaLexer::refreshProperties()
{
    QsciLexerCPP::refreshProperties();
    emit propertyChanged("lexer.cpp.track.preprocessor", "0");
}
