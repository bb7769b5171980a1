#pragma once

#include "ui/common/parts.h"
#include "ui/import/importer.h"

#include <functional>

// What the current file will become or why it cannot, with buttons for the likely remedies.
class ImportSummary : public Card
{
public:
    ImportSummary();

    void describe(const Importer &importer,
                  const QList<QByteArray> &variables); // and offers nothing
    void offer(const QString &text, const std::function<void()> &remedy);

private:
    void tell(Badge badge, const QString &headline, const QString &details);

    Label *m_headline, *m_details;
    QHBoxLayout *m_remedies;
};
