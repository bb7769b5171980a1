// How an Editor does a piece of work, here or on the engine. For editor.cpp alone.
#pragma once

#include "ui/session/editor.h"

// Failures and notes are told beside the cells, so the engine must not tell them too.
template <typename Result>
struct Outcome {
    Result result{};
    ga_status status = GA_OK;
    ga_error error{};
    QStringList notes;
    const ga_observer *outer = nullptr;

    template <typename Work>
    ga_status obtain(const Work &work, const ga_observer *progress)
    {
        outer = progress;
        const ga_observer observer{[](void *self, const char *stage, double fraction) {
                                       const ga_observer *next =
                                           static_cast<Outcome *>(self)->outer;
                                       return !next || next->progress(next->user, stage, fraction);
                                   },
                                   [](void *self, const char *sentence) {
                                       static_cast<Outcome *>(self)->notes << sentence;
                                   },
                                   this};
        status = work(Call{nullptr, &observer, &error}, result);
        return status == GA_CANCELLED ? GA_CANCELLED : GA_OK;
    }
};

template <typename Result, typename Work, typename Done>
void Editor::perform(const QString &title, bool isQuick, Work work, Done done)
{
    auto isConcluded = std::make_shared<bool>(false);
    auto conclude = [this, done = std::move(done), isConcluded](Outcome<Result> outcome) {
        *isConcluded = true;
        m_notes << outcome.notes;
        if (outcome.status == GA_OK)
            done(std::move(outcome.result));
        else
            refuse(outcome.error.message);
    };
    if (isQuick) {
        Outcome<Result> outcome;
        outcome.obtain(work, nullptr);
        conclude(std::move(outcome));
        return;
    }
    if (m_working++ == 0 && m_engine.isBusy())
        emit deferred();
    emit starting();
    m_engine.start<Outcome<Result>>(
        title,
        [work = std::move(work)](const Call &call, Outcome<Result> &outcome) {
            return outcome.obtain(work, call.observer);
        },
        std::move(conclude));
    // Stop passes over a task without a title, so this one always follows.
    m_engine.start<std::nullptr_t>(
        {}, [](const Call &, std::nullptr_t) { return GA_OK; },
        [this, isConcluded](std::nullptr_t) {
            m_working--;
            if (!*isConcluded) {
                m_waiting.clear();
                m_notes = QStringList{"Stopped. The matrix is as it was."};
            }
            advance();
        });
}
