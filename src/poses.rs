//! Recording a skeleton's poses, and comparing them joint by joint.

#[cfg(feature = "analyze")]
pub use afteraction_analyze::{
    JointDeviation, JointDifference, JointTolerance, PoseDiff, PoseDiffError, PoseMoment, PoseReport,
};
pub use afteraction_capture::{Joint, Pose, PoseError, PoseRecorder, Skeleton, Skin, SkinVertex};
