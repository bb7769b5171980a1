#pragma once

#include "ui/common/engine.h"
#include "ui/common/matrix.h"

#include <optional>

// Keeps the figures of one block of cells: of a small one at once, else through the engine.
class Summarizer
{
public:
    Summarizer(Engine &engine, std::function<void()> changed);

    void start(const Matrix &matrix, ga_area block);
    // Lets go of the matrix before it returns, so that an edit need not copy it.
    void pause();
    void clear();

    bool isPaused() const { return m_isPaused; } // with the figures still missing
    const std::optional<ga_summary> &summary() const { return m_summary; }

private:
    struct Loan;

    Engine &m_engine;
    std::function<void()> m_changed;
    LatestTask m_task;
    std::shared_ptr<Loan> m_loan;
    std::optional<ga_summary> m_summary;
    bool m_isPaused = false;
};
