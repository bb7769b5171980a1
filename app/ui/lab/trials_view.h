#pragma once

#include "gpuarith.h"

#include <QStackedWidget>

#include <memory>

class BlockMap;
class Label;
class QTreeWidget;
class VerdictBanner;

// The outcome of trying block shapes, or of a stress.
class TrialsView : public QStackedWidget
{
    Q_OBJECT

public:
    TrialsView();

    void showBlocks(std::shared_ptr<const ga_trials> trials);
    void showStress(const std::shared_ptr<const ga_trials> &trials);
    void clear();
    void setBannerShown(bool isShown); // not while another says the same

signals:
    void blockChosen(int x, int y);

private:
    void present(const ga_trials &trials, bool isStress);
    void readOut();

    VerdictBanner *m_banner;
    QWidget *m_blocks;
    BlockMap *m_map;
    Label *m_readout;
    QTreeWidget *m_shapes;
};
