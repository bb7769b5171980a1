#include "ui/common/call.h"

ga_status Call::fail(ga_status status, const QString &message) const
{
    qstrncpy(error->message, qUtf8Printable(message), sizeof error->message);
    return error->status = status;
}

NotedCall::NotedCall(const Call &call, Take take)
    : Call(call), m_next(call.observer), m_take(std::move(take)), m_observer{nullptr, nullptr, this}
{
    observer = &m_observer;
    m_observer.progress = [](void *self, const char *stage, double fraction) {
        const ga_observer *next = static_cast<NotedCall *>(self)->m_next;
        return !next || next->progress(next->user, stage, fraction);
    };
    m_observer.note = [](void *self, const char *sentence) {
        const auto &noted = *static_cast<NotedCall *>(self);
        if (const QString note = noted.m_take(sentence); !note.isEmpty())
            noted.m_next->note(noted.m_next->user, qUtf8Printable(note));
    };
}

NotedCall::NotedCall(const Call &call, QStringList &notes)
    : NotedCall(call, [&notes](const QString &note) {
          notes << note;
          return QString();
      })
{
}
