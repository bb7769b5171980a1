#include "ui/sheet/summarizer.h"

#include <mutex>

struct Summarizer::Loan {
    std::mutex inUse;
    Matrix matrix;
};

Summarizer::Summarizer(Engine &engine, std::function<void()> changed)
    : m_engine(engine), m_changed(std::move(changed))
{
}

void Summarizer::start(const Matrix &matrix, ga_area block)
{
    constexpr qint64 quickCells = 1 << 17;
    clear();
    if (cellCount(block) <= quickCells) {
        if (ga_summary summary{};
            ga_area_summarize(matrix.get(), block, nullptr, &summary, nullptr) == GA_OK)
            m_summary = summary;
    } else {
        m_loan = std::make_shared<Loan>();
        m_loan->matrix = matrix;
        m_task.take(m_engine.start<ga_summary>(
            {},
            [loan = m_loan, block](const Call &call, ga_summary &summary) {
                const std::lock_guard lock(loan->inUse);
                const Matrix lent = std::move(loan->matrix);
                return lent ? ga_area_summarize(lent.get(), block, call.observer, &summary,
                                                call.error)
                            : GA_CANCELLED;
            },
            [this](ga_summary summary) {
                m_loan.reset();
                m_summary = summary;
                m_changed();
            }));
    }
    m_changed();
}

// The wait is for one piece of the work, a few milliseconds.
void Summarizer::pause()
{
    const std::shared_ptr<Loan> loan = std::exchange(m_loan, nullptr);
    if (!loan)
        return;
    m_task.drop();
    const std::lock_guard lock(loan->inUse);
    loan->matrix = {};
    m_isPaused = true;
}

void Summarizer::clear()
{
    pause();
    m_isPaused = false;
    m_summary.reset();
}
